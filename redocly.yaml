extends: [recommended-strict]
