# Amazon Web Services: API error codes, as the SDKs, the CLI, kops, eksctl and Terraform print them.

- id: aws-rate-limit
  category: cloud-capacity
  transient: true
  match:
    - 'RequestLimitExceeded'
    - 'Throttling(?:Exception)?\W.*Rate exceeded'
    - 'SlowDown\W.*reduce your request rate'
    - 'TooManyRequestsException'
    - 'Rate exceeded \(Service: '
    - 'PriorRequestNotComplete'
    - 'failed to get rate limit token, retry quota exceeded'
  unless: ['(?:=== [A-Z]+ +|--- [A-Z]+: )Test']
  summary: AWS's API refused calls over the account's rate limit
  advice: Runs that share the account share its rate limit. If this repeats, run fewer of them at once.
  examples:
    match: ['api error RequestLimitExceeded: Request limit exceeded.', 'Throttling: Rate exceeded']
    noMatch: ['Throttling request took 1.2s, request: GET:https://192.0.2.1/api', '=== RUN   TestRetry/RequestLimitExceeded']

- id: aws-limit
  category: cloud-capacity
  match:
    - '(?P<code>\b\w*LimitExceeded(?:Exception)?)(?:[:)]|\\?")'
    - '(?P<code>TooMany(?:Buckets|LoadBalancers|TargetGroups|HostedZones|AccessPoints))'
    - '(?P<code>MaxSpot(?:Instance|FleetRequest)CountExceeded|ServiceQuotaExceededException)'
    - 'The (?P<code>maximum number of [\w -]{3,40}) has been reached'
    - 'more vCPU capacity than your current (?P<code>vCPU limit)'
    - '(?P<code>Cannot exceed quota for \w+)'
    - 'You have (?P<code>(?:reached|exceeded) (?:your|the) (?:quota|limit|maximum) (?:for|on|of|number of) [\w -]+)'
  unless:
    - '(?:Request|[rR]ate|Backoff|[sS]ize|Time|Memory|Retry|Restart|Depth|Attachment|RoleAssignment)LimitExceeded'
    - '(?:number|limit) of (?:\w+ )?(?:retries|attempts|restarts|redirects|iterations|connections)'
    - 'Maximum number of volumes allowed'
    - '(?:=== [A-Z]+ +|--- [A-Z]+: )Test'
  summary: 'The AWS account has reached a limit: ${code}'
  advice: Look for leftovers that count against the limit. If there are none, the account needs a higher quota.
  examples:
    match:
      - 'error creating VPC: VpcLimitExceeded: The maximum number of VPCs has been reached.'
      - 'LimitExceeded: Cannot exceed quota for RolesPerAccount: 1000 status code: 409'
      - 'An error occurred (TooManyBuckets) when calling the CreateBucket operation'
      - 'Resource handler returned message: "The maximum number of NAT gateways has been reached."'
      - 'api error MaxSpotFleetRequestCountExceeded: too many Spot Fleet requests'
    noMatch:
      - 'BackoffLimitExceeded: Job has reached the specified backoff limit'
      - 'RequestLimitExceeded: Request limit exceeded.'
      - 'giving up: The maximum number of retries has been reached'
      - 'Warning MemoryLimitExceeded: container web was stopped'
      - 'could not attach volume "vol-0a1b" to node "i-0a1b": api error AttachmentLimitExceeded: too many attachments'

- id: aws-capacity
  category: cloud-capacity
  match:
    - 'do not have sufficient (?P<type>[\w.-]+) capacity'
    - 'Insufficient(?:Instance|Host|ReservedInstance|Volume)Capacity'
    - 'There is no Spot capacity available'
    - 'UnfulfillableCapacity'
    - 'does not currently have sufficient capacity'
    - '(?:api error |An error occurred \()InsufficientCapacity'
    - 'requested instance type \((?P<type>[\w.-]+)\) is not supported in your requested Availability Zone'
  unless: ['(?:=== [A-Z]+ +|--- [A-Z]+: )Test']
  summary: AWS had no[[ ${type}]] machines to give in the zone
  advice: If this repeats, let the job use other zones or instance types.
  examples:
    match:
      - 'InsufficientInstanceCapacity: We currently do not have sufficient c5.18xlarge capacity in the Availability Zone you requested'
      - 'Cannot create cluster ''e2e'' because us-east-1e, the targeted availability zone, does not currently have sufficient capacity to support the cluster.'
      - 'An error occurred (InsufficientCapacityOnHost) when calling the RunInstances operation'
    noMatch:
      - '0/3 nodes are available: 3 Insufficient cpu.'
      - 'Warning InsufficientCapacity: the volume group has 2Gi free'
      - '=== RUN   TestLaunch/InsufficientInstanceCapacity'

- id: aws-subnet-full
  category: cloud-capacity
  match: ['InsufficientFreeAddressesInSubnet', 'InsufficientCidrBlocks', 'specified subnet does not have enough free IP addresses']
  unless: ['(?:=== [A-Z]+ +|--- [A-Z]+: )Test']
  summary: The AWS subnet has no free IP addresses
  examples:
    match: ['api error InsufficientFreeAddressesInSubnet: There are not enough free addresses in subnet']
    noMatch:
      - 'Assigned CIDR 10.1.0.0/16 to subnet us-west-2a'
      - 'failed to allocate for range 0: no IP addresses available in range set: 10.244.1.1-10.244.1.254'

- id: aws-credentials-refused
  category: credentials
  match:
    - '\b(?P<code>AuthFailure|InvalidClientTokenId|UnrecognizedClientException|SignatureDoesNotMatch|InvalidAccessKeyId|ExpiredToken(?:Exception)?|RequestExpired|InvalidIdentityToken)(?:[:)]|\\?")'
    - 'The (?P<code>security token included in the request is (?:invalid|expired))'
    - 'AWS was (?P<code>not able to validate the provided access credentials)'
    - '(?P<code>Signature expired): '
    - 'The (?P<code>provided token has expired)'
    - '(?P<code>Access Key Id you provided does not exist)'
    - '(?P<code>No OpenIDConnect provider found)'
  summary: 'AWS refused the job''s credentials: ${code}'
  examples:
    match:
      - 'AuthFailure: AWS was not able to validate the provided access credentials'
      - 'An error occurred (ExpiredToken) when calling the GetCallerIdentity operation'
    noMatch: ['=== RUN   TestExpiredToken', '--- FAIL: TestAuthFailure (0.00s)']

- id: aws-no-credentials
  category: credentials
  transient: true
  match:
    - 'NoCredentialProviders'
    - 'Unable to locate credentials'
    - 'failed to (?:refresh cached|retrieve) credentials'
    - 'no EC2 IMDS role found'
    - '[nN]o valid credential sources'
    - 'WebIdentityErr'
    - 'The config profile \(\S+\) could not be found'
    - 'failed to get shared config profile'
    - 'Partial credentials found in'
    - 'Could not load credentials from any providers'
    - 'Credentials could not be loaded'
  summary: The job has no AWS credentials
  examples:
    match: ['NoCredentialProviders: no valid providers in chain. Deprecated.']
    noMatch: ['Found credentials in environment variables.']

- id: aws-permission
  category: credentials
  match:
    - 'is not authorized to perform:? (?P<action>\w+:\w+)'
    - '\((?:AccessDenied|UnauthorizedOperation)\w*\) when calling the (?P<action>\w+)'
    - 'UnauthorizedOperation: You are not authorized'
    - 'AccessDenied: (?:Access Denied|Not authorized)'
    - 'OptInRequired: '
    - 'api error (?:AccessDenied|UnauthorizedOperation)'
    - 'Not authorized to perform (?P<action>sts:\w+)'
    - 'This account is currently blocked and not recognized'
  summary: 'AWS denied the job''s role an action: ${action}'
  advice: Grant the action to the job's role, or stop the code from needing it.
  examples:
    match:
      - 'AccessDenied: User: arn:aws:iam::111122223333:user/ci is not authorized to perform: iam:CreateRole on resource'
      - 'operation error S3: PutObject, StatusCode: 403, api error AccessDenied: no'
    noMatch: ['User "system:anonymous" cannot get path "/"', 'login failed: This account is currently blocked']

- id: aws-pending-delete
  category: leaked-resources
  match: ['A group with the name (?P<leftover>\S+) already exists and is pending delete']
  summary: The AutoScalingGroup ${leftover} of an earlier run still exists and is pending delete
  advice: Wait until AWS has finished deleting the group, and find out why the earlier teardown left it.
  examples:
    match: ['AutoScalingGroup by this name already exists - A group with the name nodes.example.com already exists and is pending delete.']
    noMatch: ['autoscaling-group:nodes.example.com ok', 'Deleting autoscaling group "nodes.example.com"']

- id: aws-already-exists
  category: leaked-resources
  match:
    - 'EntityAlreadyExists\W.*?(?:with name|Profile|called|named|url) (?P<leftover>\S+) already exists'
    - 'A group with the name (?P<leftover>\S+) already exists'
    - 'Invalid(?:Group|KeyPair)\.Duplicate\W.*? \\?[''"](?P<leftover>[^''"\\]+)'
    - 'AlreadyExistsException\W.*?Stack \[(?P<leftover>[^\]]+)\]'
    - 'Cluster already exists with name: (?P<leftover>[\w-]+)'
    - 'Tried to create resource record set \[name=\W(?P<leftover>[^'']+)\W.*but it already exists'
    - 'stack/(?P<leftover>[\w-]+)/\S+ is in (?:ROLLBACK_COMPLETE|ROLLBACK_FAILED|DELETE_FAILED|DELETE_IN_PROGRESS) state and can ?not be updated'
  unless: ['pending delete']
  summary: ${leftover} already exists in the AWS account, probably left by an earlier run
  examples:
    match:
      - 'EntityAlreadyExists: Role with name masters.e2e.example.com already exists.'
      - 'InvalidGroup.Duplicate: The security group ''nodes'' already exists for VPC ''vpc-1'''
      - 'AlreadyExistsException: Stack [eksctl-e2e-cluster] already exists'
      - 'ValidationError: Stack:arn:aws:cloudformation:us-west-2:111122223333:stack/e2e/0a1b is in ROLLBACK_COMPLETE state and can not be updated.'
    noMatch: ['Error from server (AlreadyExists): namespaces "e2e" already exists']

- id: aws-name-taken
  category: leaked-resources
  transient: true
  generic: true
  match:
    - '(?P<code>BucketAlreadyOwnedByYou|BucketAlreadyExists|Duplicate(?:LoadBalancer|TargetGroup)Name|HostedZoneAlreadyExists|ConflictingDomainExists|EntityAlreadyExists|ResourceAlreadyExistsException|InvalidSubnet\.Conflict|InvalidLaunchTemplateName\.AlreadyExists|RepositoryAlreadyExists|QueueAlreadyExists|QueueDeletedRecently|HandlerErrorCode: AlreadyExists)'
    - 'secret with this name is (?P<code>already scheduled for deletion)'
  summary: 'A resource of an earlier run is still in the AWS account: ${code}'
  examples:
    match:
      - 'BucketAlreadyOwnedByYou: Your previous request to create the named bucket succeeded'
      - 'InvalidRequestException: You can''t create this secret because a secret with this name is already scheduled for deletion.'
    noMatch: ['Creating bucket e2e-state', 'Your account is already scheduled for deletion']

- id: aws-dependency-violation
  category: teardown
  transient: true
  match:
    - 'DependencyViolation\W.*?(?P<leaked>\b(?:vpc|subnet|sg|igw|rtb|eni)-[0-9a-f]+)'
    - '(?P<leaked>AWS::[\w:]+)/\S+ DELETE_FAILED'
    - '(?P<leaked>\b(?:vpc|subnet|sg|igw|rtb|eni)-[0-9a-f]+)\W{0,2} has dependencies and cannot be deleted'
  summary: AWS would not delete ${leaked}, because other resources still depend on it
  examples:
    match:
      - 'DependencyViolation: The vpc ''vpc-0a1b2c'' has dependencies and cannot be deleted.'
      - 'Resource handler returned message: "The subnet ''subnet-0a1b'' has dependencies and cannot be deleted."'
    noMatch: ['vpc:vpc-0a1b2c still has dependencies, will retry', 'the project has dependencies and cannot be deleted']

- id: aws-spot-reclaimed
  category: environment-lost
  match:
    - 'Server\.SpotInstanceTermination'
    - 'instance-terminated-no-capacity'
    - 'EC2 Spot Instance interruption notice'
    - 'Spot ITN received'
    - 'Server\.(?:SpotInstanceShutdown|ScheduledStop)'
    - 'taken out of service in response to an EC2'
    - 'instance-stopped-no-capacity|instance-terminated-by-price'
  unless: ['--filters? |--query |\bgrep ', '(?:=== [A-Z]+ +|--- [A-Z]+: )Test']
  summary: AWS took away one of the cluster's machines
  examples:
    match:
      - 'StateReason: Server.SpotInstanceTermination: Spot instance termination'
      - 'Cause: an instance was taken out of service in response to an EC2 health check indicating it has been terminated or stopped.'
    noMatch:
      - 'Requesting spot instances'
      - '+ aws ec2 describe-instances --filters Name=state-reason-code,Values=Server.SpotInstanceTermination'
      - 'an instance was taken out of service in response to a user request'

- id: aws-image-missing
  category: cluster-setup
  match: ['InvalidAMIID\.(?:NotFound|Unavailable)', 'could not find Image for \W{1,2}(?P<image>[^"\\]+)']
  summary: The machine image[[ ${image}]] is not on AWS
  advice: Point the job at an image that exists in its region.
  retest: false
  examples:
    match: ["InvalidAMIID.NotFound: The image id '[ami-0a1b]' does not exist"]
    noMatch: ['Resolved image "base" to "ami-0a1b"']
