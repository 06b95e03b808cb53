# Runs centroids.py as a method:
#   hgl run examples/command/centroids.yaml --data examples/demo/patients.yaml --allow-code
hgl: 1
method:
  type: command
  run: [python3, centroids.py, --power, 1]
  transform: [autoscale]
  timeout: 600
