apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: upcard
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: upcard
  minReplicas: 3
  maxReplicas: 12
  metrics:
    # Leaves room for the connections of a pod that dies, and for new pods to fill slowly.
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
  behavior:
    # Each pod that goes makes its players reconnect.
    scaleDown:
      stabilizationWindowSeconds: 600
      policies:
        - {type: Pods, value: 1, periodSeconds: 120}
