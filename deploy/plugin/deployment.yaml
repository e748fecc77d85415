# The names of the Secret and the ConfigMaps are those of Prow's starter manifests.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: scalewarden
spec:
  template:
    spec:
      automountServiceAccountToken: true
      containers:
      - name: scalewarden
        volumeMounts:
        - {name: prow-config, mountPath: /etc/config, readOnly: true}
        - {name: job-config, mountPath: /etc/job-config, readOnly: true}
      volumes:
      # Hook forwards GitHub's signature, so the bot shares hook's secret.
      - name: webhook
        secret: {secretName: hmac-token}
      - name: prow-config
        configMap: {name: config}
      - name: job-config
        configMap: {name: job-config, optional: true}
