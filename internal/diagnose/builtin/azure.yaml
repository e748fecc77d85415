# Microsoft Azure: Resource Manager and Entra ID error codes.

- id: azure-quota
  category: cloud-capacity
  match:
    - 'exceeding approved (?P<quota>[\w -]+?) quota'
    - 'exceeding quota limits? of (?P<quota>\w+)'
    - '(?P<quota>\w+)(?:CountLimitReached|AccountLimitReached)'
    - '(?P<quota>ResourceGroup|Deployment)QuotaExceeded'
    - '(?:[cC]ode\W{1,6}|CODE: )(?P<quota>Resource)QuotaExceeded'
    - '(?P<quota>RoleAssignment)LimitExceeded'
    - 'ErrCode_Insufficient(?P<quota>VCPU)Quota'
    - '(?:Code[=:] ?\\?"?|CODE: |\()QuotaExceeded'
    - '"code": ?"QuotaExceeded'
    - 'Insufficient (?:regional )?(?P<quota>vcpu) quota'
    - 'limit of \d+ for (?P<quota>managed cluster)'
  unless: ['(?:=== [A-Z]+ +|--- [A-Z]+: )Test']
  summary: 'The Azure subscription has used up a quota: ${quota}'
  advice: Look for leftover resource groups that hold the quota. If there are none, the subscription needs a higher quota.
  examples:
    match:
      - 'Code="OperationNotAllowed" Message="Operation could not be completed as it results in exceeding approved standardDSv3Family Cores quota.'
      - 'ERROR CODE: PublicIPCountLimitReached'
      - 'ERROR CODE: ResourceGroupQuotaExceeded'
      - 'Message: Operation results in exceeding quota limits of Core.'
    noMatch: ['ERROR CODE: OperationNotAllowed', 'condition Admitted is False with reason "ResourceQuotaExceeded"']

- id: azure-capacity
  category: cloud-capacity
  match:
    - '(?P<code>SkuNotAvailable|\w*ZonalAllocationFailed|Overconstrained\w*AllocationRequest|AKSCapacity\w+)'
    - '(?P<code>Allocation failed)\. We do not have sufficient capacity'
    - '(?:Code[=:] ?\\?"?|"code": ?"|CODE: |\()(?P<code>AllocationFailed)'
    - '(?P<code>Capacity Restrictions)'
  unless: ['(?:=== [A-Z]+ +|--- [A-Z]+: )Test']
  summary: 'Azure had no machines of the requested size in the region: ${code}'
  advice: If this repeats, let the job use other regions or sizes.
  examples:
    match:
      - 'Code="SkuNotAvailable" Message="The requested size for resource is currently not available in location"'
      - 'ERROR: (AllocationFailed) try another size'
    noMatch: ['Using SKU Standard_D2s_v3', 'Warning ClusterIPAllocationFailed: range is full', '=== RUN   TestCreate/SkuNotAvailable']

- id: azure-subnet-full
  category: cloud-capacity
  match: ['(?:[cC]ode\W{1,6}|CODE: |\()(?:SubnetIsFull|InsufficientSubnetSize)']
  summary: The Azure subnet has no free IP addresses
  examples:
    match: ['Code="SubnetIsFull" Message="Subnet nodes with address prefix 10.1.0.0/24 does not have enough capacity for 31 IP addresses."']
    noMatch: ['=== RUN   TestAllocate/SubnetIsFull']

- id: azure-rate-limit
  category: cloud-capacity
  transient: true
  match: ['(?:Subscription|Tenant|ResourceCollection)RequestsThrottled', 'too many requests have been received for this subscription', 'azure - cloud provider rate limited']
  summary: Azure's API refused calls over the subscription's rate limit
  examples:
    match: ['Status=429 Code="SubscriptionRequestsThrottled"']
    noMatch: ['Waited for 1s due to client-side throttling']

- id: azure-sign-in
  category: credentials
  match:
    - '(?P<detail>AADSTS\d+)'
    - '(?P<detail>(?:Expired|Invalid)AuthenticationToken)'
    - 'Please run \Waz login\W to setup account'
    - 'ERROR: (?P<detail>No subscriptions found)'
    - '(?P<detail>SubscriptionNotFound|DisabledSubscription|adal: Refresh request failed)'
  summary: 'Azure refused the job''s credentials: ${detail}'
  examples:
    match: ["AADSTS7000222: The provided client secret keys for app '0000' are expired."]
    noMatch: ['+ az login --service-principal']

- id: azure-no-token
  category: credentials
  generic: true
  match: ['(?P<detail>(?:DefaultAzure|ChainedToken|Client(?:Secret|Certificate|Assertion)|(?:Managed|Workload)Identity|AzureCLI|Environment)Credential(?::| authentication) failed)']
  summary: 'The job could not sign in to Azure: ${detail}'
  examples:
    match: ['DefaultAzureCredential: failed to acquire a token.', 'WorkloadIdentityCredential authentication failed.']
    noMatch: ['Using DefaultAzureCredential', 'loadCredential: failed to parse the secret']

- id: azure-permission
  category: credentials
  match:
    - 'does not have authorization to perform action \W{1,2}(?P<action>[\w./]+)'
    - '(?P<action>RequestDisallowedByPolicy|ReadOnlyDisabledSubscription)'
    - '(?P<action>AuthorizationPermissionMismatch|LinkedAuthorizationFailed|Insufficient privileges to complete the operation)'
  summary: 'Azure denied the job''s identity an action: ${action}'
  examples:
    match: ["AuthorizationFailed: The client 'a' with object id 'b' does not have authorization to perform action 'Microsoft.Resources/subscriptions/resourcegroups/write'"]
    noMatch: ['Creating role assignment']

- id: azure-leftover
  category: leaked-resources
  match:
    - 'The resource group \W{1,2}(?P<leftover>[\w.-]+)\W{1,2} is in deprovisioning state'
    - 'A resource with the ID \W{1,2}[^ ]*/(?P<leftover>[\w.-]+)\W{1,2} already exists'
    - 'DNS record (?P<leftover>\S+) is already used by another public IP'
    - 'The storage account named (?P<leftover>\w+) (?:is already taken|already exists)'
    - 'The Resource group already exists in location'
    - '(?:vault|Vault) with the same name already exists in deleted state'
  summary: A resource[[ named ${leftover}]] is still in the Azure subscription, probably left by an earlier run
  examples:
    match:
      - 'ResourceGroupBeingDeleted: The resource group ''e2e'' is in deprovisioning state and cannot perform this operation.'
      - '(InvalidResourceGroupLocation) Invalid resource group location ''eastus''. The Resource group already exists in location ''westus2''.'
    noMatch: ['Resource group ''e2e'' could not be found.', 'Resource group ''e2e'' already exists in location ''eastus'', reusing it']

- id: azure-in-use
  category: teardown
  transient: true
  match: ['(?P<code>ScopeLocked|InUse\w+CannotBeDeleted|ResourceGroupDeletionBlocked|PublicIPAddressCannotBeDeleted|NicInUse|NicReservedForAnotherVm|ResourceGroupDeletionTimeout)']
  summary: 'Azure would not delete a resource: ${code}'
  examples:
    match: ['Code="InUseSubnetCannotBeDeleted" Message="Subnet nodes is in use"']
    noMatch: ['Deleting resource group e2e']

- id: azure-provisioning
  category: cluster-setup
  generic: true
  transient: true
  match: ['(?P<code>VMExtensionProvisioning(?:Error|Timeout)|OSProvisioning(?:TimedOut|ClientError)|PlatformImageNotFound|VMStartTimedOut|ControlPlaneAddOnsNotReady)']
  summary: 'Azure could not provision a machine: ${code}'
  examples:
    match: ['Code="VMExtensionProvisioningError" Message="VM has reported a failure when processing extension"']
    noMatch: ['provisioningState: Succeeded']
