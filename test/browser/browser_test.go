//go:build browser

package browser

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/scalewarden/scalewarden/internal/poolview"
	"github.com/scalewarden/scalewarden/internal/poolview/poolviewtest"
)

var screenshots = flag.String("screenshots", "", "the folder to save a picture of each page in")

// A tab is a browser's tab, and the server whose pages it shows.
type tab struct {
	ctx  context.Context
	root string
}

// newTab serves the pages behind a path prefix, as an ingress might.
func newTab(t *testing.T) tab {
	t.Helper()
	server := httptest.NewServer(http.StripPrefix("/warden", poolview.New(poolview.Options{Pools: poolviewtest.Views})))
	t.Cleanup(server.Close)

	// chromedp itself passes --no-sandbox to root, and to nobody else.
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		// A first start, which builds the font cache, can outlast the default of 20 seconds.
		chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("disable-gpu", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("start Chromium: %v", err)
	}
	return tab{ctx, server.URL + "/warden"}
}

func run[T any](t *testing.T, b tab, action chromedp.Action[T]) T {
	t.Helper()
	result, err := chromedp.Run(b.ctx, action)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// eval returns the value of an expression in the page, as text.
func (b tab) eval(t *testing.T, expression string) string {
	t.Helper()
	return run(t, b, chromedp.Evaluate[string]("String("+expression+")"))
}

// open returns once the page has loaded.
func (b tab) open(t *testing.T, path string) {
	t.Helper()
	run(t, b, chromedp.Navigate(b.root+path))
}

func (b tab) follow(t *testing.T, link string) {
	t.Helper()
	run(t, b, chromedp.Navigate(b.eval(t, fmt.Sprintf("[...document.links].find(a => a.innerText == %q).href", link))))
}

func (b tab) emulate(t *testing.T, width int64, scheme string) {
	t.Helper()
	const height, widestPhone = 700, 500
	var phone []chromedp.EmulateViewportOption
	if width <= widestPhone {
		phone = append(phone, chromedp.EmulateMobile)
	}
	run(t, b, chromedp.EmulateViewport(width, height, phone...))
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		t.Fatal(err)
	}
}

// unreadable lists the text that is under 13 pixels high, or has less contrast
// with its background than the 4.5 that WCAG asks for.
const unreadable = `(() => {
  const luminance = colour => colour.match(/[\d.]+/g).slice(0, 3)
    .map(c => (c /= 255) <= .04045 ? c / 12.92 : ((c + .055) / 1.055) ** 2.4)
    .reduce((sum, c, i) => sum + c * [.2126, .7152, .0722][i], .05)
  const behind = e => (c => c == 'rgba(0, 0, 0, 0)' ? behind(e.parentElement) : c)(getComputedStyle(e).backgroundColor)
  return [...document.body.querySelectorAll('*')].filter(e => {
    const style = getComputedStyle(e), ratio = luminance(style.color) / luminance(behind(e))
    return e.textContent.trim() && (Math.max(ratio, 1 / ratio) < 4.5 || parseFloat(style.fontSize) < 13)
  }).map(e => e.textContent)
})()`

func TestPages(t *testing.T) {
	b := newTab(t)
	t.Run("readable on each screen", func(t *testing.T) { testScreens(t, b) })
	t.Run("from the list to a pool and back", func(t *testing.T) { testLinks(t, b) })
	t.Run("a status link marks its job", func(t *testing.T) { testStatusLink(t, b) })
	t.Run("text stays text", func(t *testing.T) { testInert(t, b) })
}

func testScreens(t *testing.T, b tab) {
	for _, screen := range []struct {
		width              int64
		scheme, background string
	}{
		{320, "light", "rgb(246, 248, 250)"},
		{390, "dark", "rgb(13, 17, 23)"},
		{1100, "light", "rgb(246, 248, 250)"},
	} {
		b.emulate(t, screen.width, screen.scheme)
		for _, path := range []string{"/pools", "/pools/gce-5k", "/pools/aws-5k", "/pools/gpu", "/pools/hostile", "/pools/none"} {
			name := fmt.Sprintf("%s-%d-%s", filepath.Base(path), screen.width, screen.scheme)
			b.open(t, path)
			b.eval(t, "document.querySelector('summary')?.click()")
			// The style applies only if the policy has its hash.
			if got := b.eval(t, "getComputedStyle(document.body).backgroundColor"); got != screen.background {
				t.Fatalf("%s: the background is %s, want %s", name, got, screen.background)
			}
			if b.eval(t, fmt.Sprint("document.documentElement.scrollWidth <= ", screen.width)) != "true" {
				t.Errorf("%s scrolls sideways", name)
			}
			if text := b.eval(t, unreadable); text != "" {
				t.Errorf("%s: hard to read: %s", name, text)
			}
			if *screenshots != "" {
				save(t, name, run(t, b, chromedp.FullScreenshot(100)))
			}
		}
	}
}

func save(t *testing.T, name string, png []byte) {
	t.Helper()
	if err := os.MkdirAll(*screenshots, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(*screenshots, name+".png"), png, 0o644); err != nil {
		t.Fatal(err)
	}
}

func testLinks(t *testing.T, b tab) {
	b.open(t, "/pools/")
	b.follow(t, "gce-5k")
	text := b.eval(t, "document.body.innerText")
	for _, want := range []string{"2 of 2 in use, 4 waiting", "example/shop#817 by author-b", "A hidden job", "Try the 100-node job first."} {
		if !strings.Contains(text, want) {
			t.Errorf("the page lacks %q:\n%s", want, text)
		}
	}
	if strings.Contains(b.eval(t, "document.documentElement.outerHTML"), poolviewtest.Secret) {
		t.Error("the page shows a hidden job")
	}
	if got := b.eval(t, "[...document.querySelectorAll('svg rect')].filter(r => r.getBBox().width >= 1).length"); got != "7" {
		t.Errorf("the timeline shows %s runs, want 7", got)
	}
	b.follow(t, "All pools")
	b.follow(t, "JSON")
	if got := b.eval(t, "JSON.parse(document.querySelector('pre').textContent).pools.map(p => p.name)"); got != "aws-5k,gce-5k,gpu,hostile" {
		t.Errorf("the JSON has the pools %s", got)
	}
}

func testStatusLink(t *testing.T, b tab) {
	b.open(t, "/pools/gce-5k#job-820")
	if got := b.eval(t, "document.querySelector(':target')?.innerText"); !strings.Contains(got, "example/shop#820") {
		t.Errorf("the marked job is %q", got)
	}
}

func testInert(t *testing.T, b tab) {
	b.open(t, "/pools/hostile")
	if got := b.eval(t, `document.querySelectorAll('script, img, a[href^="javascript"]').length`); got != "0" {
		t.Errorf("text became %s elements", got)
	}
	if got := b.eval(t, "document.querySelector('#holders .job').innerText"); got != poolviewtest.Markup {
		t.Errorf("the job's name reads %q", got)
	}
	// Even a script that got into the page would not run.
	b.eval(t, `document.body.append(Object.assign(document.createElement('script'), {text: "document.title = 'ran'"}))`)
	if got := b.eval(t, "document.title"); got != "hostile · scalewarden" {
		t.Errorf("the title is %q", got)
	}
}
