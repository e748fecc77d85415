apiVersion: apps/v1
kind: Deployment
metadata:
  name: scalewarden
spec:
  replicas: 1
  # The index's volume takes one writer. Held jobs wait through the gap, and
  # the new pod catches up on the webhooks that it missed.
  strategy:
    type: Recreate
  template:
    spec:
      serviceAccountName: scalewarden
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
      - name: scalewarden
        # Name your own registry under images: in your kustomization.
        image: scalewarden
        args:
        - serve
        - --dry-run=false
        - --warden-config=/etc/scalewarden/config/scalewarden.yaml
        - --history=/var/lib/scalewarden/history.db
        - --hmac-secret-file=/etc/scalewarden/webhook/hmac
        - --github-app-id=$(GITHUB_APP_ID)
        - --github-app-private-key-path=/etc/scalewarden/github/private-key
        env:
        - name: GITHUB_APP_ID
          valueFrom:
            secretKeyRef: {name: scalewarden-github, key: app-id}
        - name: POD_NAME
          valueFrom:
            fieldRef: {fieldPath: metadata.name}
        ports:
        - {name: http, containerPort: 8888}
        - {name: health, containerPort: 8081}
        - {name: metrics, containerPort: 9090}
        startupProbe:
          httpGet: {path: /healthz, port: health}
          periodSeconds: 2
          failureThreshold: 60
        livenessProbe:
          httpGet: {path: /healthz, port: health}
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /healthz/ready, port: health}
          periodSeconds: 3
          timeoutSeconds: 3
        resources:
          requests: {cpu: 200m, memory: 512Mi}
          limits: {memory: 2Gi}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop: [ALL]
        volumeMounts:
        - {name: config, mountPath: /etc/scalewarden/config, readOnly: true}
        - {name: webhook, mountPath: /etc/scalewarden/webhook, readOnly: true}
        - {name: github, mountPath: /etc/scalewarden/github, readOnly: true}
        - {name: index, mountPath: /var/lib/scalewarden}
        - {name: tmp, mountPath: /tmp}
      volumes:
      - name: config
        configMap: {name: scalewarden}
      - name: webhook
        secret: {secretName: scalewarden-webhook}
      - name: github
        secret: {secretName: scalewarden-github}
      - name: index
        persistentVolumeClaim: {claimName: scalewarden}
      - name: tmp
        emptyDir: {sizeLimit: 1Gi}
