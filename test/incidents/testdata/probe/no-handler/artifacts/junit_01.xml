<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="Project e2e suite" tests="3" failures="1">
<testcase name="[It] [sig-node] Probes should restart a container that fails its HTTP liveness probe [Conformance]" classname="Project e2e suite" status="passed" time="12"></testcase>
<testcase name="[It] [sig-apps] Deployments should roll over [Conformance]" classname="Project e2e suite" status="passed" time="12"></testcase>
<testcase name="[It] [sig-node] Probes should restart a container that fails its gRPC liveness probe [Conformance]" classname="Project e2e suite" status="failed" time="250">
<failure message="pod probes-1873/grpc-7c41 - expected number of restarts: 1, found restarts: 0" type="failed">[FAILED] pod probes-1873/grpc-7c41 - expected number of restarts: 1, found restarts: 0
In [It] at: test/e2e/node/probes.go:1000 @ 03/10/20 06:40:12.000
</failure>
<system-err>STEP: Creating pod grpc-7c41 in namespace probes-1873 - test/e2e/node/probes.go:960 @ 03/10/20 06:36:02.000
[FAILED] pod probes-1873/grpc-7c41 - expected number of restarts: 1, found restarts: 0
In [It] at: test/e2e/node/probes.go:1000 @ 03/10/20 06:40:12.000
STEP: Collecting events from namespace "probes-1873". - test/e2e/framework/debug/dump.go:42 @ 03/10/20 06:40:12.100
Mar 10 06:40:12.200: INFO: At 2020-03-10 06:36:03 +0000 UTC - event for grpc-7c41: {default-scheduler } Scheduled: Successfully assigned probes-1873/grpc-7c41 to kind-worker
Mar 10 06:40:12.200: INFO: At 2020-03-10 06:36:13 +0000 UTC - event for grpc-7c41: {kubelet kind-worker} Started: Started container server
Mar 10 06:40:12.200: INFO: At 2020-03-10 06:36:23 +0000 UTC - event for grpc-7c41: {kubelet kind-worker} Unhealthy: Liveness probe errored: missing probe handler for grpc-7c41_probes-1873(5d1e0c2a):server
</system-err>
</testcase>
</testsuite></testsuites>
