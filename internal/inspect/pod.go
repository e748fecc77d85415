package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/formats/prowrecord"
)

// addJobTrouble adds what plank says about a pod that it gave up on.
func (in *inspection) addJobTrouble(job prowrecord.Job) {
	said := job.Description
	c := diagnose.Clue{
		Source: prowrecord.JobFile, Message: said.Value,
		Evidence: in.quote.oneLine(source{file: prowrecord.JobFile}, said.Line, said.Value),
	}
	switch {
	case strings.HasPrefix(said.Value, "Pod running timeout"):
		c.Kind, c.Category, c.Summary = diagnose.Deadline, diagnose.Timeout, "Prow pod running timeout"
	case job.State == prowrecord.Error && said.Value != "":
		c.Kind, c.Category, c.Generic = diagnose.Recorded, diagnose.CIPod, true
		c.Summary = "Prow gave up on the job's pod: " + in.quote.cut(said.Value, maxGistBytes)
	default:
		return
	}
	in.found.Clues = append(in.found.Clues, c)
}

// addPodTrouble adds why the job's own pod never ran, or was stopped.
func (in *inspection) addPodTrouble(pod prowrecord.PodInfo) {
	summary, advice, proof := podTrouble(pod)
	if summary == "" {
		in.addFailedInit(pod)
		return
	}
	evidence := in.quote.oneLine(source{file: prowrecord.PodInfoFile}, proof.Line, proof.Value)
	in.found.Clues = append(in.found.Clues, diagnose.Clue{
		Source: prowrecord.PodInfoFile, Kind: diagnose.Recorded, Category: diagnose.CIPod,
		Summary: in.quote.cut(summary, maxLineBytes), Advice: advice, Message: evidence.Text, Evidence: evidence,
	})
}

// addFailedInit adds the init container that kept the job from starting, if one did.
func (in *inspection) addFailedInit(pod prowrecord.PodInfo) {
	i := slices.IndexFunc(pod.Containers, func(c prowrecord.ContainerStatus) bool { return c.Init && c.Terminated && c.ExitCode != 0 })
	if i < 0 {
		return
	}
	failed := pod.Containers[i]
	said := cmp.Or(failed.Message, failed.Reason)
	// The message is the end of the container's log.
	text := strings.TrimSpace(said.Value)
	evidence := in.quote.oneLine(source{file: prowrecord.PodInfoFile}, said.Line, text[strings.LastIndexByte(text, '\n')+1:])
	c := diagnose.Clue{
		Source: prowrecord.PodInfoFile, Kind: diagnose.Recorded, Category: diagnose.CIPod, Generic: true, Message: evidence.Text, Evidence: evidence,
		Summary: in.quote.cut(fmt.Sprintf("The job never started, because its init container %s failed", failed.Name), maxLineBytes),
	}
	// initupload fails on behalf of clonerefs. A clonerefs that could not start has tried no checkout.
	if failed.Name == "clonerefs" && !slices.Contains(unstartedReasons, failed.Reason.Value) || strings.Contains(text, "cloning the appropriate refs failed") {
		c.Category, c.Summary = diagnose.Checkout, "The repository could not be checked out"
	}
	in.found.Clues = append(in.found.Clues, c)
}

// unstartedReasons are why a container ended without having run its program.
var unstartedReasons = []string{"StartError", "ContainerCannotRun", "ContainerStatusUnknown"}

// stuckReasons are why a container waits when waiting longer will not help.
var stuckReasons = []string{"ImagePullBackOff", "ErrImagePull", "InvalidImageName", "CreateContainerConfigError", "CreateContainerError"}

func podTrouble(pod prowrecord.PodInfo) (summary, advice string, proof prowrecord.Text) {
	withReason := func(reason string, message prowrecord.Text) prowrecord.Text {
		return prowrecord.Text{Line: message.Line, Value: reason + ": " + message.Value}
	}
	if reason := pod.Reason.Value; reason != "" {
		summary = fmt.Sprintf("The job's pod was stopped by its node (%s): %s", reason, firstSentence(pod.Message.Value))
		if reason == "Evicted" {
			summary = "The job's pod was evicted: " + firstSentence(pod.Message.Value)
		}
		return summary, "", withReason(reason, cmp.Or(pod.Message, pod.Reason))
	}
	for _, c := range pod.Containers {
		switch {
		case c.Reason.Value == "OOMKilled" && c.ExitCode != 0:
			summary = fmt.Sprintf("The job's %s container ran out of memory and was killed", c.Name)
			if c.MemoryLimit != "" {
				summary += " at its limit of " + c.MemoryLimit
			}
			proof = prowrecord.Text{Line: c.Reason.Line, Value: fmt.Sprintf(`"exitCode": %d, "reason": "OOMKilled"`, c.ExitCode)}
			return summary, "Compare the job's memory limit with what it uses. A change that needs much more memory can cause this too.", proof
		case c.Waiting && slices.Contains(stuckReasons, c.Reason.Value):
			return fmt.Sprintf("The job's %s container never started (%s): %s", c.Name, c.Reason.Value, c.Message.Value),
				"Check the image and the secrets in the job's config.", withReason(c.Reason.Value, cmp.Or(c.Message, c.Reason))
		}
	}
	for _, c := range pod.Conditions {
		if c.Reason == "Unschedulable" {
			return "The job's pod was never scheduled: " + firstSentence(c.Message.Value),
				"The build cluster had no node with room for the pod. If this repeats, check the job's requests and node selectors.", withReason(c.Reason, c.Message)
		}
		// A pod that had already ended is disrupted to no effect.
		if !slices.ContainsFunc(pod.Containers, endedByItself) {
			return fmt.Sprintf("The job's pod was disrupted (%s): %s", c.Reason, firstSentence(c.Message.Value)), "", withReason(c.Reason, c.Message)
		}
	}
	if n := len(pod.Warnings); n > 0 && pod.Phase == "Pending" {
		w := pod.Warnings[n-1]
		return fmt.Sprintf("The job's pod never started (%s): %s", w.Reason, firstSentence(w.Message.Value)), "", withReason(w.Reason, w.Message)
	}
	return "", "", proof
}

// endedByItself reports whether a container failed with an exit code that no signal gives.
func endedByItself(c prowrecord.ContainerStatus) bool {
	const firstSignalCode = 128
	return !c.Init && c.Terminated && c.ExitCode > 0 && c.ExitCode < firstSignalCode
}

func firstSentence(text string) string {
	sentence, _, _ := strings.Cut(text, ". ")
	return sentence
}
