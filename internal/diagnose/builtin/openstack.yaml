# OpenStack: Nova, Neutron, Cinder and Keystone.

- id: openstack-quota
  category: cloud-capacity
  match:
    - 'Quota exceeded for (?:resources: \W+)?(?P<quota>cores|instances|ram|port|floatingip|router|network|subnet|security_group\w*)\b'
    - 'Maximum number of (?P<quota>volumes) allowed \(\d+\) exceeded'
  summary: The OpenStack project has used up its quota of ${quota}
  examples:
    match:
      - 'Quota exceeded for cores: Requested 4, but already used 98 of 100 cores'
      - 'Quota exceeded for resources: [''port''].'
      - 'VolumeLimitExceeded: Maximum number of volumes allowed (10) exceeded for quota ''volumes''.'
    noMatch: ['Checking quota for cores', '0/3 nodes are available: 3 node(s) exceed max volume count.']

- id: openstack-no-host
  category: cloud-capacity
  match: ['No valid host was found', 'No more IP addresses available on network']
  summary: OpenStack had no room for the cluster's machines
  examples:
    match: ['No valid host was found. There are not enough hosts available.']
    noMatch: ['no such host']

- id: openstack-sign-in
  category: credentials
  match: ['The request you have made requires authentication']
  summary: OpenStack refused the job's credentials
  examples:
    match: ['The request you have made requires authentication. (HTTP 401)']
    noMatch: ['Authenticating with Keystone']
