# Create the namespace and the Secret first. See docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: sledsched
resources:
  - deployment.yaml
  - services.yaml
  - disruption-budget.yaml
images:
  - name: sledsched
    newName: registry.example/sledsched # where you pushed the image
    newTag: dev
