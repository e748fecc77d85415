# What every installation needs. Apply ../app or ../plugin, which add the config.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- serviceaccount.yaml
- volume.yaml
- deployment.yaml
- service.yaml
labels:
- pairs:
    app.kubernetes.io/name: scalewarden
  includeSelectors: true
