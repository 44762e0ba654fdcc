profile: "1.0"
vault:
  uid: VLT-00000000000000000000000001
  title: Harbour
allowed_concept_types: [Project, Activity, Task, Document, Evidence]
policy:
  evidence_roots: [files]
  exclude: []
  sensitivity:
    classes: [public, internal, private]
    excluded_classes: [private]
  attachment_max_bytes: 1024
