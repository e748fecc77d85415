apiVersion: v1
kind: Service
metadata:
  name: scalewarden
spec:
  ports:
  # Port 80 makes hook's default endpoint for a plugin, http://scalewarden, work.
  - {name: http, port: 80, targetPort: http}
  - {name: metrics, port: 9090, targetPort: metrics}
