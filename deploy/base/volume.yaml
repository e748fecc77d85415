# The run index. It is rebuilt from the bucket when it is lost, so it needs no backup.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: scalewarden
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 2Gi
