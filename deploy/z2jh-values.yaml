# Values for the Zero to JupyterHub chart. Not run on a cluster: see docs/deploying.md.
# Add an authenticator and HTTPS. Without one, the chart lets anyone in with any password.
singleuser:
  image:
    name: REGISTRY/gotchalab
    tag: 0.1.0-cpu
  cmd: [gotchalab, hub-user]
  uid: 1000
  storage:
    homeMountPath: /home/learner
    capacity: 1Gi
  memory:
    guarantee: 1536M
    limit: 2560M
  cpu:
    guarantee: 0.25
    limit: 2
  extraEnv:
    OMP_NUM_THREADS: "2"
cull:
  timeout: 7200 # longer than lunch
