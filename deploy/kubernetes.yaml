# One server on Kubernetes, with its games in a file. It needs a claim named bridge-games.
#
# For more replicas, set BRIDGE_STORE to PostgreSQL, and drop the volume and the strategy. Replicas with
# the memory store share nothing, so each would have its own games and its own daily bridge.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: bridge-game
spec:
  replicas: 1
  # Only one server can hold the file.
  strategy: { type: Recreate }
  selector: { matchLabels: { app: bridge-game } }
  template:
    metadata: { labels: { app: bridge-game } }
    spec:
      # This lets the image's user write to the volume.
      securityContext: { fsGroup: 10001 }
      volumes: [{ name: games, persistentVolumeClaim: { claimName: bridge-games } }]
      containers:
        - name: bridge-game
          image: bridge-game
          volumeMounts: [{ name: games, mountPath: /data }]
          # Keep the threads at the CPU limit. The default counts the node's cores, and that many
          # threads would use up the limit and be paused together.
          env: [{ name: BRIDGE_THREADS, value: "1" }]
          resources: { limits: { cpu: "1" } }
          # Nothing is answered until a large file has loaded.
          startupProbe: { httpGet: { path: /healthz, port: 8080 }, periodSeconds: 2, failureThreshold: 60 }
          livenessProbe: { httpGet: { path: /healthz, port: 8080 } }
          # /readyz fails on every pod at once when a shared database cannot be written. They can
          # still serve reads and tell players to wait, so use it for an alert, and not here.
          readinessProbe: { httpGet: { path: /healthz, port: 8080 } }
          # The Service stops sending requests before the server stops accepting them.
          lifecycle: { preStop: { exec: { command: [sleep, "5"] } } }
