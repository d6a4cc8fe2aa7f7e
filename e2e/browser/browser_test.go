//go:build browser

// Package browser drives the console in headless Chromium.
package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
)

// patience bounds each wait. Only a failure lasts this long.
const patience = 2 * time.Minute

func chromium(t *testing.T) string {
	for _, name := range []string{os.Getenv("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if found, err := exec.LookPath(name); err == nil {
			return found
		}
	}
	t.Fatal("no Chromium: put it on PATH, or set CHROMIUM to its path")
	return ""
}

// browser is one operator's own Chromium.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func launch(t *testing.T, language string) browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium(t)), chromedp.WSURLReadTimeout(patience), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("accept-lang", language), chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-sync", true), chromedp.Flag("no-proxy-server", true),
		// Without this, keys pressed before a page's first paint are lost.
		chromedp.Flag("allow-pre-commit-input", true))
	limited, cancel := context.WithTimeout(context.Background(), 4*patience)
	t.Cleanup(cancel)
	allocator, release := chromedp.NewExecAllocator(limited, options...)
	t.Cleanup(release)
	ctx, quit := chromedp.NewContext(allocator)
	t.Cleanup(quit)
	require.NoError(t, chromedp.Do(ctx, chromedp.EmulateViewport(1360, 860)))
	return browser{t, ctx}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	require.NoError(b.t, chromedp.Do(ctx, steps...))
}

// await waits for a JavaScript condition. A page that is being replaced only counts as not yet.
func (b browser) await(condition string) {
	b.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if met, _ := evaluate[bool](b, `document.readyState === "complete" && Boolean(`+condition+`)`); met {
			return
		}
	}
	shown, _ := evaluate[string](b, `location.href + "\n" + document.body.innerText`)
	b.t.Fatalf("still false: %s\n%s", condition, shown)
}

func evaluate[Value any](b browser, expression string) (Value, error) {
	ctx, cancel := context.WithTimeout(b.ctx, 10*time.Second)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[Value](expression))
}

// sees waits for a text in an element, with any kind of space read as a plain one.
func (b browser) sees(selector, text string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`document.querySelector(%q)?.innerText.replace(/\s+/g, " ").includes(%q)`, selector, text))
}

// leave does something that loads another page, and waits for that page.
func (b browser) leave(step chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.await(`window.left = true`)
	b.do(step)
	b.await(`!window.left`)
}

func (b browser) open(address string) {
	b.t.Helper()
	b.leave(chromedp.Navigate(address))
}

func (b browser) focus(selector string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`(element => (element?.focus(), element === document.activeElement))(document.querySelector(%q))`, selector))
}

// press follows a link or a button by keyboard.
func (b browser) press(selector string) {
	b.t.Helper()
	b.focus(selector)
	b.leave(chromedp.KeyEvent(kb.Enter))
}

// write types in a field, in place of what it held.
func (b browser) write(selector, text string) {
	b.t.Helper()
	b.focus(selector)
	b.await(`(document.activeElement.value = "", true)`)
	b.do(chromedp.KeyEvent(text))
}

// choose sets the value of a list.
func (b browser) choose(selector, value string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`(list => (list.value = %[2]q, list.value === %[2]q))(document.querySelector(%[1]q))`, selector, value))
}

// attach puts a file in a form's field.
func (b browser) attach(selector, name, content string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`(chosen => (chosen.items.add(new File([%q], %q)), document.querySelector(%q).files = chosen.files))(new DataTransfer())`, content, name, selector))
}

func (b browser) address() string {
	b.t.Helper()
	address, err := evaluate[string](b, `location.href`)
	require.NoError(b.t, err)
	return address
}

// capture saves the page if SCREENSHOTS names a directory.
func (b browser) capture(name string) {
	b.t.Helper()
	if dir := os.Getenv("SCREENSHOTS"); dir != "" {
		image, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
		require.NoError(b.t, err)
		require.NoError(b.t, os.WriteFile(filepath.Join(dir, name+".png"), image, 0o644))
	}
}
