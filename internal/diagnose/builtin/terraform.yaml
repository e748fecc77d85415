# Terraform and eksctl.

- id: terraform-lock
  category: leaked-resources
  match: ['Error (?:acquiring|locking) (?:the )?state']
  summary: Another run still holds the lock on the Terraform state
  advice: Make sure that no other run is using the state, then release the lock with terraform force-unlock.
  examples:
    match: ['Error: Error acquiring the state lock']
    noMatch: ['Acquiring state lock. This may take a few moments...']

- id: terraform-provider
  category: dependency-fetch
  match: ['Error: (?P<detail>Failed to (?:install provider|query available provider packages|download module|install provider from shared cache|retrieve available versions))']
  summary: 'Terraform could not fetch what it needs: ${detail}'
  examples:
    match: ['Error: Failed to install provider']
    noMatch: ['Initializing provider plugins...']

- id: terraform-apply
  category: cluster-setup
  generic: true
  transient: true
  match: ['Error applying plan', 'failed to apply (?:using )?Terraform', 'Error: (?P<detail>(?:[eE]rror )?(?:creating|waiting for) [A-Z].+)']
  summary: 'Terraform could not create the infrastructure: ${detail}'
  examples:
    match: ['Error: creating EC2 VPC: operation error EC2: CreateVpc']
    noMatch: ['Apply complete! Resources: 12 added, 0 changed, 0 destroyed.']

- id: terraform-applied
  role: recovery
  match: ['Apply complete! Resources', 'EKS cluster \S+ in \S+ region is ready']
  examples:
    match: ['Apply complete! Resources: 12 added, 0 changed, 0 destroyed.']
    noMatch: ['Plan: 12 to add, 0 to change, 0 to destroy.']

- id: cloudformation-failed
  category: cluster-setup
  generic: true
  match:
    - '(?P<resource>AWS::[\w:]+)/\S+ CREATE_FAILED'
    - 'cluster\(s\) haven.t been created properly'
    - 'waiting for at least \d+ nodes to join the cluster'
    - '(?P<resource>NodeCreationFailure)'
  summary: 'CloudFormation could not create the cluster: ${resource}'
  examples:
    match:
      - 'AWS::EKS::Cluster/ControlPlane: CREATE_FAILED'
      - 'Error: timed out (after 25m0s) waiting for at least 3 nodes to join the cluster and become ready in "ng-1"'
    noMatch: ['AWS::EKS::Cluster/ControlPlane: CREATE_COMPLETE']

- id: cluster-deleted
  role: recovery
  category: teardown
  match: ['Destroy complete! Resources', 'all cluster resources were deleted', 'Deleted cluster: "']
  examples:
    match: ['Destroy complete! Resources: 12 destroyed.']
    noMatch: ['Plan: 0 to add, 0 to change, 12 to destroy.']
