<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="kubetest" tests="5">
  <testcase classname="e2e.go" name="Up" time="1230"></testcase>
  <testcase classname="e2e.go" name="ClusterLoaderV2" time="70751"><failure>error during /go/src/k8s.io/perf-tests/run-e2e.sh cluster-loader2 --nodes=5000 --provider=kubemark (interrupted): exit status 1</failure></testcase>
  <testcase classname="e2e.go" name="DumpClusterLogs" time="3"><failure>error during /workspace/log-dump.sh /logs/artifacts (interrupted): exit status 1</failure></testcase>
  <testcase classname="e2e.go" name="TearDown" time="25"></testcase>
  <testcase classname="e2e.go" name="Timeout" time="72000"><failure>kubetest --timeout triggered</failure></testcase>
</testsuite>
