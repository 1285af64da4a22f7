# For trying Upcard out: two small pods and one persistent Redis, with no secret to make.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: upcard-trial
resources:
  - namespace.yaml
  - ../../base
  - redis.yaml
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: upcard
      spec:
        template:
          spec:
            containers:
              - name: upcard
                env:
                  - name: UPCARD_REDIS_URL
                    value: redis://redis:6379
                    valueFrom: null
                resources:
                  requests: {cpu: 250m}
  - patch: |
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata:
        name: upcard
      spec:
        minReplicas: 2
        maxReplicas: 4
