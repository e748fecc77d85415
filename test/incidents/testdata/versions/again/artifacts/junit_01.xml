<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="project-e2e" tests="2" failures="1">
<testcase name="[It] When following the quick start Should create a workload cluster" classname="project-e2e" status="passed" time="12"></testcase>
<testcase name="[It] When upgrading a workload cluster with runtime hooks Should create, upgrade and delete a workload cluster [ClusterClass]" classname="project-e2e" status="failed" time="250">
<failure message="Failed after 63.517s." type="failed">[FAILED] Failed after 63.517s.
Resource versions didn't stay stable
The function passed to Consistently failed at /go/src/example.com/project/test/framework/versions.go:53 with:
Expected object to be comparable, diff:   map[string]string{
  	... // 11 identical entries
  	"Machine/upgrade-x7k2mq/worker-r5x9k":          "38350",
- 	"DockerMachinePool/upgrade-x7k2mq/pool-0-vtdfd": "41877",
+ 	"DockerMachinePool/upgrade-x7k2mq/pool-0-vtdfd": "41433",
  	... // 16 identical entries
  	"MachineDeployment/upgrade-x7k2mq/md-0-qjkf9":  "38854",
- 	"MachinePool/upgrade-x7k2mq/pool-0-b8r79":       "41880",
+ 	"MachinePool/upgrade-x7k2mq/pool-0-b8r79":       "41440",
  	... // 9 identical entries
  }
In [It] at: /go/src/example.com/project/test/framework/versions.go:54 @ 03/09/20 06:40:12.000
</failure>
<system-err>[FAILED] Failed after 63.517s.
Resource versions didn't stay stable
The function passed to Consistently failed at /go/src/example.com/project/test/framework/versions.go:53 with:
Expected object to be comparable, diff:   map[string]string{
  	... // 11 identical entries
  	"Machine/upgrade-x7k2mq/worker-r5x9k":          "38350",
- 	"DockerMachinePool/upgrade-x7k2mq/pool-0-vtdfd": "41877",
+ 	"DockerMachinePool/upgrade-x7k2mq/pool-0-vtdfd": "41433",
  	... // 16 identical entries
  	"MachineDeployment/upgrade-x7k2mq/md-0-qjkf9":  "38854",
- 	"MachinePool/upgrade-x7k2mq/pool-0-b8r79":       "41880",
+ 	"MachinePool/upgrade-x7k2mq/pool-0-b8r79":       "41440",
  	... // 9 identical entries
  }
In [It] at: /go/src/example.com/project/test/framework/versions.go:54 @ 03/09/20 06:40:12.000
</system-err>
</testcase>
</testsuite></testsuites>
