// Package plugin is what Prow and GitHub talk to: the webhook endpoint, the
// command help and the health checks.
package plugin

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

const (
	// maxPayload is GitHub's own limit on a delivery.
	maxPayload = 25 << 20
	// A body is read before it can be verified. So that strangers cannot fill
	// the memory, only largeAtOnce bodies over largePayload are read at a time.
	largePayload = 256 << 10
	largeAtOnce  = 4
)

// Event is a delivery whose signature is right.
type Event struct {
	// Type is GitHub's name for the event, such as "issue_comment".
	Type string
	// GUID identifies the delivery. It is not signed.
	GUID    string
	Payload []byte
}

// ErrBadPayload is wrapped by a handler's error when the sender is at fault.
var ErrBadPayload = errors.New("bad payload")

// WebhookOptions configures [NewWebhook].
type WebhookOptions struct {
	// Secrets returns the current secrets.
	Secrets func() *Secrets
	// Handle takes an event without blocking, and is called concurrently. A nil
	// error promises that the event will be acted on. Any error but
	// [ErrBadPayload] tells the sender to try again later.
	Handle  func(Event) error
	Log     logr.Logger
	Metrics prometheus.Registerer
}

type webhook struct {
	WebhookOptions
	large      chan struct{}
	deliveries *prometheus.CounterVec
}

// NewWebhook returns the endpoint for deliveries from GitHub or from Prow's
// hook. It accepts only those that are signed with SHA-256.
func NewWebhook(opts WebhookOptions) http.Handler {
	return &webhook{
		WebhookOptions: opts,
		large:          make(chan struct{}, largeAtOnce),
		deliveries: promauto.With(opts.Metrics).NewCounterVec(prometheus.CounterOpts{
			Name: "scalewarden_webhooks_total",
			Help: "Webhook deliveries by the HTTP status of the answer.",
		}, []string{"code"}),
	}
}

func (h *webhook) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	code, err := h.receive(w, r)
	h.deliveries.WithLabelValues(strconv.Itoa(code)).Inc()
	if err == nil {
		w.WriteHeader(code)
		return
	}
	h.Log.Error(err, "Refused a delivery", "code", code, "event-GUID", fmt.Sprintf("%.64s", r.Header.Get("X-GitHub-Delivery")))
	http.Error(w, err.Error(), code)
}

func (h *webhook) receive(w http.ResponseWriter, r *http.Request) (code int, err error) {
	event := Event{Type: r.Header.Get("X-GitHub-Event"), GUID: r.Header.Get("X-GitHub-Delivery")}
	digest, signed := strings.CutPrefix(r.Header.Get("X-Hub-Signature-256"), "sha256=")
	sum, err := hex.DecodeString(digest)
	if !signed || err != nil {
		return http.StatusForbidden, errors.New("the delivery needs the header X-Hub-Signature-256: sha256=HEX")
	}
	if event.Type == "" {
		return http.StatusBadRequest, errors.New("the delivery needs the header X-GitHub-Event")
	}
	if media, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); media != "application/json" {
		return http.StatusUnsupportedMediaType, errors.New("set the webhook's content type to application/json")
	}

	if r.ContentLength < 0 || r.ContentLength > largePayload {
		select {
		case h.large <- struct{}{}:
			defer func() { <-h.large }()
		case <-r.Context().Done():
			return http.StatusServiceUnavailable, errors.New("too many large deliveries at once")
		}
	}
	if event.Payload, err = readBody(w, r); err != nil {
		if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
			return http.StatusRequestEntityTooLarge, fmt.Errorf("the payload is over the limit of %d bytes", maxPayload)
		}
		return http.StatusBadRequest, fmt.Errorf("reading the payload: %w", err)
	}
	if !h.Secrets().verify(event.Payload, sum) {
		return http.StatusForbidden, errors.New("the signature does not match the HMAC secret")
	}

	switch err := h.Handle(event); {
	case errors.Is(err, ErrBadPayload):
		return http.StatusBadRequest, err
	case err != nil:
		return http.StatusServiceUnavailable, err
	}
	return http.StatusOK, nil
}

func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if r.ContentLength > maxPayload {
		return nil, &http.MaxBytesError{Limit: maxPayload}
	}
	body := bytes.NewBuffer(make([]byte, 0, r.ContentLength+bytes.MinRead))
	_, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, maxPayload))
	return body.Bytes(), err
}
