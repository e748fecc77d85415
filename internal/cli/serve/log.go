package serve

import (
	"fmt"
	"io"
	"log/slog"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"

	"github.com/scalewarden/scalewarden/internal/inert"
)

// newLog returns a log of JSON lines, which client-go then writes to as well.
func newLog(w io.Writer, level string) (logr.Logger, error) {
	levels := map[string]slog.Level{"debug": -1, "info": slog.LevelInfo, "error": slog.LevelError}
	least, ok := levels[level]
	if !ok {
		return logr.Logger{}, fmt.Errorf("--log-level is one of debug, info and error, not %q", level)
	}
	log := logr.FromSlogHandler(slog.NewJSONHandler(w, &slog.HandlerOptions{Level: least, ReplaceAttr: redact}))
	klog.SetLogger(log)
	return log, nil
}

// redact hides the secrets that an error may quote, such as those in a link.
func redact(_ []string, attr slog.Attr) slog.Attr {
	if err, ok := attr.Value.Any().(error); ok {
		return slog.String(attr.Key, inert.Redact(err.Error()))
	}
	return attr
}
