import { defineConfig } from "vite";

// In public, the site's own proxy serves the game under /bridge/. In development, Vite does.
export default defineConfig({
  server: {
    proxy: {
      "/bridge/": {
        // Node.js may try only ::1 for localhost, and the server listens on IPv4.
        target: "http://127.0.0.1:8080",
        rewrite: (path) => path.slice("/bridge".length),
      },
    },
  },
});
