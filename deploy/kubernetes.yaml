# One server on Kubernetes, with its games in a file. It meets the restricted level of Pod Security.
#
# For more replicas, set BRIDGE_STORE to PostgreSQL, and drop the claim, the volume and the strategy.
# Replicas with the memory store share nothing, so each would have its own games and its own daily bridge.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: bridge-games
spec:
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: 1Gi } }
---
# An Ingress in front of this adds an entry to X-Forwarded-For, so give the container BRIDGE_TRUST_PROXY then.
apiVersion: v1
kind: Service
metadata:
  name: bridge-game
spec:
  selector: { app: bridge-game }
  ports: [{ name: http, port: 80, targetPort: http }]
---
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
      # The server has no use for the variables of Services, or for a token.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
        # This lets the image's user write to a new volume, and leaves the store's own mode alone later.
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
      volumes: [{ name: games, persistentVolumeClaim: { claimName: bridge-games } }]
      containers:
        - name: bridge-game
          # No registry has this image. Load it onto the nodes, or name your own registry's copy here.
          image: bridge-game
          imagePullPolicy: IfNotPresent
          ports: [{ name: http, containerPort: 8080 }]
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            readOnlyRootFilesystem: true
          volumeMounts: [{ name: games, mountPath: /data }]
          # Keep the threads at the CPU limit. The default counts the node's cores, and that many
          # threads would use up the limit and be paused together.
          env: [{ name: BRIDGE_THREADS, value: "1" }]
          resources: { limits: { cpu: "1" } }
          # Nothing is answered until a large file has loaded.
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 60 }
          livenessProbe: { httpGet: { path: /healthz, port: http } }
          # /readyz fails on every pod at once when a shared database cannot be written. They can
          # still serve reads and tell players to wait, so use it for an alert, and not here.
          readinessProbe: { httpGet: { path: /healthz, port: http } }
          # The Service stops sending requests before the server stops accepting them.
          lifecycle: { preStop: { exec: { command: [sleep, "5"] } } }
