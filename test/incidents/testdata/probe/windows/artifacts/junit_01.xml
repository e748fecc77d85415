<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="Project e2e suite" tests="3" failures="1">
<testcase name="[It] [sig-node] Probes should restart a container that fails its HTTP liveness probe [Conformance]" classname="Project e2e suite" status="passed" time="12"></testcase>
<testcase name="[It] [sig-apps] Deployments should roll over [Conformance]" classname="Project e2e suite" status="passed" time="12"></testcase>
<testcase name="[It] [sig-node] Probes should restart a container that fails its gRPC liveness probe [Conformance]" classname="Project e2e suite" status="failed" time="250">
<failure message="pod probes-4402/grpc-09be - expected number of restarts: 1, found restarts: 0" type="failed">[FAILED] pod probes-4402/grpc-09be - expected number of restarts: 1, found restarts: 0
In [It] at: test/e2e/node/probes.go:1000 @ 03/09/20 06:40:12.000
</failure>
<system-err>STEP: Creating pod grpc-09be in namespace probes-4402 - test/e2e/node/probes.go:960 @ 03/09/20 06:36:02.000
[FAILED] pod probes-4402/grpc-09be - expected number of restarts: 1, found restarts: 0
In [It] at: test/e2e/node/probes.go:1000 @ 03/09/20 06:40:12.000
STEP: Collecting events from namespace "probes-4402". - test/e2e/framework/debug/dump.go:42 @ 03/09/20 06:40:12.100
Mar  9 06:40:12.200: INFO: At 2020-03-09 06:36:03 +0000 UTC - event for grpc-09be: {default-scheduler } Scheduled: Successfully assigned probes-4402/grpc-09be to windows-node-1
Mar  9 06:40:12.200: INFO: At 2020-03-09 06:36:13 +0000 UTC - event for grpc-09be: {kubelet windows-node-1} Started: Started container server
Mar  9 06:40:12.200: INFO: At 2020-03-09 06:36:23 +0000 UTC - event for grpc-09be: {kubelet windows-node-1} Unhealthy: Liveness probe failed: timeout: failed to connect service "192.0.2.31:5000" within 1s
Mar  9 06:40:12.200: INFO: At 2020-03-09 06:36:33 +0000 UTC - event for grpc-09be: {kubelet windows-node-1} Killing: Container server failed liveness probe, will be restarted
</system-err>
</testcase>
</testsuite></testsuites>
