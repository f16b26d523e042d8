x-small: &small {hardware_threads: 8, reservoir_ram: 32 GiB, zone: z1, host_class: std}
sleds:
  - {<<: *small, name: s1, rack: r1, labels: {pool: web}}
  - {<<: *small, name: s2, rack: r2}
  - name: g1
    zone: z1
    rack: r3
    hardware_threads: 4
    reservoir_ram: 16 GiB
    cpu: {arch: amd64, flags: [sse4_2, avx2]}
    accelerators: [{model: H100, memory: 80 GiB, count: 2}]
    nics: [{type: IB, mbps: 200000}]
    facts: {tpm: {version: 2.0}}
projects:
  - {name: ml, quota: {threads: 64, memory: 1 TiB}}
host_classes:
  - {name: std, description: Eight threads}
instance_types:
  - {name: small, ncpus: 2, memory: 4 GiB}
  - name: gpu
    ncpus: 2
    memory: 8 GiB
    accelerators: [{models: [H100]}]
    hardware: {cpu: {flag: [avx2]}}
cluster_templates:
  - name: pair
    node_sets:
      workers: {host_class: std, size: 1}
anti_affinity_groups:
  - {name: replicas, policy: fail}
affinity_groups:
  - {name: ring, project: ml, policy: allow, failure_domain: rack}
