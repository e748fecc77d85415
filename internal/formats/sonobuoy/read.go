package sonobuoy

import (
	"archive/tar"
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/scalewarden/scalewarden/internal/formats/junit"
)

// Limits on one archive. Past one of them, Read returns what it has with an error.
const (
	MaxUnpackedBytes = 4 << 30
	MaxFiles         = 200_000
)

// Limits on what is kept.
const (
	maxPlugins = 100
	maxItems   = 1000     // Errors of one plugin, and notes of damage.
	maxKept    = 24 << 20 // The memory of all JUnit reports.
	maxRecords = 24 << 20 // The bytes read of all summaries, errors and configs.
)

// ErrNotSonobuoy is returned for an archive that has none of Sonobuoy's files.
var ErrNotSonobuoy = errors.New("not a Sonobuoy archive: no meta, plugins or podlogs folder")

// Read reads a tarball, which may be gzipped. It calls scan with each log of a
// plugin or of the aggregator; the log can be read until scan returns. If the
// archive is cut off or over a limit, or if scan fails, Read returns what came
// before with an error that names the cause.
func Read(r io.Reader, scan func(Log, io.Reader) error) (Archive, error) {
	return read(r, scan, MaxUnpackedBytes)
}

func read(r io.Reader, scan func(Log, io.Reader) error, maxUnpacked int64) (Archive, error) {
	buffered := bufio.NewReader(r)
	r = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return Archive{}, fmt.Errorf("read Sonobuoy archive: %w", err)
		}
		r = unzipped
	}
	unpacked := &io.LimitedReader{R: r, N: maxUnpacked + 1}
	a := reader{scan: scan, recordRoom: maxRecords, plugins: map[string]*Plugin{}}
	err := a.readFiles(tar.NewReader(unpacked), maxUnpacked)
	switch {
	case unpacked.N == 0, errors.Is(err, errTooLarge):
		err = fmt.Errorf("archive unpacks to more than the limit of %d MiB", maxUnpacked>>20)
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = fmt.Errorf("archive is cut off: %w", err)
	case err == nil && !a.recognised:
		err = ErrNotSonobuoy
	}
	return a.finish(), err
}

var errTooLarge = errors.New("archive is too large")

type reader struct {
	Archive
	scan       func(Log, io.Reader) error
	plugins    map[string]*Plugin
	recognised bool
	kept       int
	recordRoom int64
}

func (a *reader) readFiles(files *tar.Reader, room int64) error {
	for range MaxFiles + 1 {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("read the next file of the archive: %w", err)
		}
		// The sizes count too, since a sparse file is larger than its stream.
		if room -= header.Size; room < 0 {
			return errTooLarge
		}
		name := path.Clean("/" + header.Name)[1:]
		// macOS adds ._NAME and .DS_Store when it packs a folder again.
		if header.Typeflag != tar.TypeReg || strings.HasPrefix(path.Base(name), ".") || len(name) > 1024 {
			continue
		}
		if err := a.readFile(name, files); err != nil {
			return fmt.Errorf("read %s: %w", name, err)
		}
	}
	return fmt.Errorf("archive has more than the limit of %d files", MaxFiles)
}

var (
	// The files may lie within one folder, if someone packed them again.
	pluginFile = regexp.MustCompile(`^(?:[^/]+/)?plugins/([^/]+)/(.+)$`)
	podLog     = regexp.MustCompile(`^(?:[^/]+/)?podlogs/[^/]+/(sonobuoy[^/]*)/logs/([^/]+)\.txt$`)
	pluginPod  = regexp.MustCompile(`^sonobuoy-(.+)-job-[0-9a-z]+$`)
	metaFile   = regexp.MustCompile(`^(?:[^/]+/)?meta/(run\.log|config\.json)$`)
)

func (a *reader) readFile(name string, r io.Reader) error {
	if m := pluginFile.FindStringSubmatch(name); m != nil {
		a.recognised = true
		return a.readPluginFile(a.plugin(m[1]), name, m[2], r)
	}
	if m := podLog.FindStringSubmatch(name); m != nil {
		a.recognised = true
		log := Log{File: name, FromPod: true}
		if job := pluginPod.FindStringSubmatch(m[1]); job == nil && m[1] != "sonobuoy" {
			return nil // A daemon set has a pod on every node, and they run no tests.
		} else if job != nil && m[2] != "sonobuoy-worker" {
			log.Plugin = a.plugin(job[1]).Name
		}
		return a.scan(log, r)
	}
	if m := metaFile.FindStringSubmatch(name); m != nil {
		a.recognised = true
		if m[1] == "run.log" {
			a.note(name, a.readRunLog(r))
		} else {
			a.readRecord(name, r, a.readConfig)
		}
	}
	return nil
}

func (a *reader) readPluginFile(p *Plugin, name, within string, r io.Reader) error {
	switch folder, rest, _ := strings.Cut(within, "/"); folder {
	case "sonobuoy_results.yaml":
		a.readRecord(name, r, func(r io.Reader) error { return p.readSummary(name, r) })
	case "errors":
		if len(p.Errors) < maxItems {
			a.readRecord(name, r, func(r io.Reader) error { return p.readError(name, rest, r) })
		}
	case "results":
		p.Reported = true
		switch path.Ext(rest) {
		case ".xml":
			a.note(name, a.readReport(p, name, r))
		case ".log":
			return a.scan(Log{File: name, Plugin: p.Name}, r)
		}
	}
	return nil
}

// readRecord charges a small file to the budget that all of them share, since
// parsing them is slow and their text is kept.
func (a *reader) readRecord(name string, r io.Reader, parse func(io.Reader) error) {
	limited := &io.LimitedReader{R: r, N: a.recordRoom}
	err := fmt.Errorf("not read: the archive's records are larger than the limit of %d MiB", maxRecords>>20)
	if limited.N > 0 {
		err = parse(limited)
	}
	a.recordRoom = limited.N
	a.note(name, err)
}

func (a *reader) readReport(p *Plugin, name string, r io.Reader) error {
	if a.kept > maxKept {
		return fmt.Errorf("not read: the archive's reports are larger than the limit of %d MiB", maxKept>>20)
	}
	report, err := junit.Read(r)
	if errors.Is(err, junit.ErrNotJUnit) {
		return nil
	}
	p.Reports = append(p.Reports, Report{name, report})
	a.kept += len(name) + report.Size()
	return err
}

// plugin returns the plugin of that name. Past the limit it returns one that is not kept.
func (a *reader) plugin(name string) *Plugin {
	p := a.plugins[name]
	if p == nil {
		p = &Plugin{Name: name}
		if len(a.plugins) < maxPlugins {
			a.plugins[name] = p
		}
	}
	return p
}

func (a *reader) note(file string, err error) {
	if err != nil && len(a.Damage) < maxItems {
		a.Damage = append(a.Damage, fmt.Errorf("%s: %w", file, err))
	}
}

func (a *reader) finish() Archive {
	for name, p := range a.plugins {
		// Version 0.10 configures systemd-logs and files it under systemd_logs.
		if twin := a.plugins[strings.ReplaceAll(name, "-", "_")]; twin != nil && twin != p && !p.Reported {
			continue
		}
		// The summary repeats JUnit's failures and the errors.
		if slices.ContainsFunc(p.Reports, func(r Report) bool { return len(r.Failed()) > 0 }) || len(p.Errors) > 0 && !p.Reported {
			p.Failures = nil
		}
		for i, e := range p.Errors {
			if !e.Exited.IsZero() && a.GaveUp.After(e.Exited) {
				p.Errors[i].Waited = a.GaveUp.Sub(e.Exited)
			}
		}
		a.Plugins = append(a.Plugins, *p)
	}
	slices.SortFunc(a.Plugins, func(p, q Plugin) int { return cmp.Compare(p.Name, q.Name) })
	return a.Archive
}
