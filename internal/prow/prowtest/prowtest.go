// Package prowtest is a Prow in memory, for tests and the demo. Nothing in it
// happens by itself: plank and crier act when [Prow.Step] is called, and every
// change has reached the watching caches by the time its method returns.
package prowtest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/internal/prow"
)

// Options configures a Prow.
type Options struct {
	// Capacities are plank's job_queue_capacities.
	Capacities map[string]int
	// Now defaults to time.Now.
	Now func() time.Time
	// URL returns the link of a job that starts. The default is a Spyglass link
	// on prow.example.com.
	URL func(*prowapi.ProwJob) string
	// Report is called, with no lock held, for each status that crier would post.
	Report func(*prowapi.ProwJob)
}

// Prow implements prow.API. It is safe for concurrent use. A method that is
// given the name of no job panics.
type Prow struct {
	opts Options

	mu         sync.Mutex
	version    int
	builds     int
	order      []string
	jobs       map[string]*prowapi.ProwJob
	pods       map[string]*pod
	configMaps map[string]*corev1.ConfigMap
	sinks      map[prow.Sink]bool
	lagging    bool
	backlog    []func(prow.Sink)
	intercept  func(Call, func() error) error
}

type pod struct {
	phase corev1.PodPhase
	log   []logChunk
}

type logChunk struct {
	at   time.Time
	text string
}

// New returns a Prow with no jobs.
func New(opts Options) *Prow {
	if opts.Now == nil {
		opts.Now = time.Now
	}
	if opts.URL == nil {
		opts.URL = spyglassURL
	}
	return &Prow{
		opts: opts, jobs: map[string]*prowapi.ProwJob{}, pods: map[string]*pod{},
		configMaps: map[string]*corev1.ConfigMap{}, sinks: map[prow.Sink]bool{},
	}
}

// Cluster returns a new cache that is synced and follows every change. It needs
// no Run.
func (p *Prow) Cluster() *prow.Cluster {
	c := prow.NewCluster(prow.Options{API: p})
	p.Attach(c.Sink())
	return c
}

// Attach feeds a sink all jobs and then every change, until detach is called.
func (p *Prow) Attach(sink prow.Sink) (detach func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.deliverBacklog()
	all := make([]*prow.Job, len(p.order))
	for i, name := range p.order {
		all[i] = prow.NewJob(p.jobs[name])
	}
	sink.Replace(all)
	p.sinks[sink] = true
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.sinks, sink)
		sink.Lost()
	}
}

// Watch implements prow.API.
func (p *Prow) Watch(ctx context.Context, sink prow.Sink) {
	defer p.Attach(sink)()
	<-ctx.Done()
}

// Lag keeps changes from the caches while it is on. Turning it off delivers them.
func (p *Prow) Lag(on bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lagging = on; !on {
		p.deliverBacklog()
	}
}

func (p *Prow) deliverBacklog() {
	for _, event := range p.backlog {
		for sink := range p.sinks {
			event(sink)
		}
	}
	p.backlog = nil
}

func (p *Prow) emit(event func(prow.Sink)) {
	if p.backlog = append(p.backlog, event); !p.lagging {
		p.deliverBacklog()
	}
}

// store saves a new version, which nothing may change afterwards.
func (p *Prow) store(pj *prowapi.ProwJob) {
	p.version++
	pj.ResourceVersion = strconv.Itoa(p.version)
	p.jobs[pj.Name] = pj
	j := prow.NewJob(pj)
	p.emit(func(sink prow.Sink) { sink.Put(j) })
}

// now has whole seconds, as Kubernetes' times do.
func (p *Prow) now() metav1.Time { return metav1.NewTime(p.opts.Now().UTC().Truncate(time.Second)) }

// Call is a request to the API.
type Call struct {
	// Verb is the name of a method of prow.API.
	Verb string
	// Name is the object's.
	Name string
	// Patch is the body of a Patch.
	Patch string
}

// Intercept routes every call but Watch through f, with no lock held. f may fail
// the call, act before or after it, or lose its answer. nil ends that.
func (p *Prow) Intercept(f func(call Call, serve func() error) error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.intercept = f
}

func (p *Prow) serve(ctx context.Context, call Call, do func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	serve := func() error {
		p.mu.Lock()
		defer p.mu.Unlock()
		return do()
	}
	p.mu.Lock()
	intercept := p.intercept
	p.mu.Unlock()
	if intercept == nil {
		return serve()
	}
	return intercept(call, serve)
}

func notFound(resource, name string) error {
	return apierrors.NewNotFound(schema.GroupResource{Resource: resource}, name)
}

// Get implements prow.API.
func (p *Prow) Get(ctx context.Context, name string) (pj *prowapi.ProwJob, err error) {
	err = p.serve(ctx, Call{Verb: "Get", Name: name}, func() error {
		if pj = p.jobs[name].DeepCopy(); pj == nil {
			return notFound("prowjobs", name)
		}
		return nil
	})
	return pj, err
}

// Create implements prow.API.
func (p *Prow) Create(ctx context.Context, pj *prowapi.ProwJob) error {
	return p.serve(ctx, Call{Verb: "Create", Name: pj.Name}, func() error {
		if p.jobs[pj.Name] != nil {
			return apierrors.NewAlreadyExists(schema.GroupResource{Resource: "prowjobs"}, pj.Name)
		}
		p.add(pj.DeepCopy())
		return nil
	})
}

func (p *Prow) add(pj *prowapi.ProwJob) string {
	if pj.Name == "" {
		pj.Name = fmt.Sprintf("job-%06d", p.version+1)
	}
	pj.UID = types.UID(fmt.Sprint("uid-", p.version+1))
	if pj.CreationTimestamp.IsZero() {
		pj.CreationTimestamp = p.now()
	}
	if pj.Status.StartTime.IsZero() {
		pj.Status.StartTime = pj.CreationTimestamp
	}
	if pj.Status.State == "" {
		pj.Status.State = prowapi.TriggeredState
	}
	p.order = append(p.order, pj.Name)
	p.store(pj)
	return pj.Name
}

// Patch implements prow.API, with the API server's own library and its vague error.
func (p *Prow) Patch(ctx context.Context, name string, patch []byte) (pj *prowapi.ProwJob, err error) {
	err = p.serve(ctx, Call{Verb: "Patch", Name: name, Patch: string(patch)}, func() error {
		if p.jobs[name] == nil {
			return notFound("prowjobs", name)
		}
		ops, err := jsonpatch.DecodePatch(patch)
		if err != nil {
			return apierrors.NewBadRequest(err.Error())
		}
		doc, err := json.Marshal(p.jobs[name])
		if err != nil {
			return err
		}
		if doc, err = ops.Apply(doc); err != nil {
			return apierrors.NewGenericServerResponse(422, "", schema.GroupResource{}, "", "", 0, false)
		}
		patched := &prowapi.ProwJob{}
		if err := json.Unmarshal(doc, patched); err != nil {
			return apierrors.NewBadRequest(err.Error())
		}
		p.store(patched)
		pj = patched.DeepCopy()
		return nil
	})
	return pj, err
}

// Pod implements prow.API. All build clusters are one.
func (p *Prow) Pod(ctx context.Context, _, name string) (found *corev1.Pod, err error) {
	err = p.serve(ctx, Call{Verb: "Pod", Name: name}, func() error {
		if p.pods[name] == nil {
			return notFound("pods", name)
		}
		found = &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name}, Status: corev1.PodStatus{Phase: p.pods[name].phase}}
		return nil
	})
	return found, err
}

// PodLog implements prow.API.
func (p *Prow) PodLog(ctx context.Context, _, name, _ string, since time.Time) (io.ReadCloser, error) {
	var log bytes.Buffer
	err := p.serve(ctx, Call{Verb: "PodLog", Name: name}, func() error {
		if p.pods[name] == nil {
			return notFound("pods", name)
		}
		for _, chunk := range p.pods[name].log {
			if !chunk.at.Before(since.Truncate(time.Second)) {
				log.WriteString(chunk.text)
			}
		}
		return nil
	})
	return io.NopCloser(&log), err
}

// ConfigMap implements prow.API.
func (p *Prow) ConfigMap(ctx context.Context, name string) (cm *corev1.ConfigMap, err error) {
	err = p.serve(ctx, Call{Verb: "ConfigMap", Name: name}, func() error {
		if cm = p.configMaps[name].DeepCopy(); cm == nil {
			return notFound("configmaps", name)
		}
		return nil
	})
	return cm, err
}

// SaveConfigMap implements prow.API.
func (p *Prow) SaveConfigMap(ctx context.Context, cm *corev1.ConfigMap) error {
	return p.serve(ctx, Call{Verb: "SaveConfigMap", Name: cm.Name}, func() error {
		if stored := p.configMaps[cm.Name]; stored != nil && stored.ResourceVersion != cm.ResourceVersion {
			return apierrors.NewConflict(schema.GroupResource{Resource: "configmaps"}, cm.Name, prow.ErrChanged)
		}
		p.version++
		p.configMaps[cm.Name] = &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Name: cm.Name, ResourceVersion: strconv.Itoa(p.version)},
			Data:       maps.Clone(cm.Data),
		}
		return nil
	})
}

// Delete removes a job, as sinker does.
func (p *Prow) Delete(name string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.jobs, p.must(name).Name)
	delete(p.pods, name)
	p.order = slices.DeleteFunc(p.order, func(n string) bool { return n == name })
	p.emit(func(sink prow.Sink) { sink.Delete(name) })
}

func (p *Prow) must(name string) *prowapi.ProwJob {
	if p.jobs[name] == nil {
		panic("prowtest: there is no ProwJob " + name)
	}
	return p.jobs[name]
}
