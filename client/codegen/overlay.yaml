overlay: 1.0.0
info: {title: Go types for the client, version: "1"}
actions:
  - description: An empty list or map is sent, and a nil one is left out.
    target: $.components.schemas..properties[?(@.type == 'array')]
    update: {x-omitempty: false}
  - target: $.components.schemas.Labels
    update: {x-omitempty: false}
  - target: $.components.schemas.Shape.properties.ncpus
    update: {x-go-name: NCPUs}
  - description: A field is a pointer only where its zero value differs from its absence.
    target: $.components.schemas..properties['auto_restart','size','fits','accelerators_used','agent_url']
    update: {x-go-type-skip-optional-pointer: false}
  - target: $.components.schemas.Quota.properties['threads','memory','accelerators','instances']
    update: {x-go-type-skip-optional-pointer: false}
  - target: $.components.schemas['Explanation','BatchRefusal','NodeOf','Cause','Refusal','Reservation','Verdict']
    update: {x-go-type-skip-optional-pointer: false}
  - target: $.paths..parameters[?(@.name == 'stuck')]
    update: {x-go-type-skip-optional-pointer: false}
  - target: $.components.parameters.Wait.schema
    update: {x-go-type: time.Duration}
  - target: $.components.schemas..properties[?(@.nullable == true)]
    update: {x-go-type-skip-optional-pointer: false}
