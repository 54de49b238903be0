// Package adb reaches phones through the user's own adb program.
package adb

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

// ADB is the path of an adb program.
type ADB string

func (a ADB) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, string(a), args...)
	cmd.SysProcAttr = ownProcessGroup()
	// A server that this call starts may inherit its pipes.
	cmd.WaitDelay = 100 * time.Millisecond
	return cmd
}

// run runs cmd, and puts what adb complained of into the error.
func run(cmd *exec.Cmd) error {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return fmt.Errorf("adb failed (%w): %s", err, lastLine(stderr.String()))
	}
	return nil
}

func lastLine(s string) string {
	s = strings.TrimSpace(s)
	return s[strings.LastIndexByte(s, '\n')+1:]
}

// State is adb's word for a connection, such as "device", "unauthorized" or "offline".
type State string

// Ready is the state of a phone that takes commands.
const Ready State = "device"

// Device is a line of `adb devices -l`.
type Device struct {
	Serial string `json:"serial"`
	State  State  `json:"state"`
	Model  string `json:"model"`
}

// Trouble says why a phone cannot be used and what to do. It is nil for one that is Ready.
func (d Device) Trouble() error {
	if d.State == Ready {
		return nil
	}
	return fmt.Errorf("the phone %s is %s: %s", d.Serial, d.State, d.Remedy())
}

// Remedy says what to do about a phone that is not Ready.
func (d Device) Remedy() string {
	switch d.State {
	case Ready:
		return ""
	case "unauthorized", "authorizing":
		return "unlock it and allow USB debugging in the prompt"
	case "no permissions":
		return "your user may not open the USB device; add a udev rule or join the plugdev group"
	case "offline", "connecting":
		return "plug it in again, or run adb reconnect"
	default:
		return "boot it into Android"
	}
}

// A wireless serial can hold a space, so the line is split at the state.
var (
	deviceLine = regexp.MustCompile(`^(\S.*?)\s+(device|offline|unauthorized|authorizing|connecting|no permissions|` +
		`bootloader|recovery|rescue|sideload|host|detached|unknown)(?:\s|$)`)
	modelField = regexp.MustCompile(`\smodel:(\S+)`)
)

func parseDevices(text string) (out []Device) {
	_, list, _ := strings.Cut(text, "List of devices attached")
	for line := range strings.Lines(list) {
		m := deviceLine.FindStringSubmatch(line)
		if m == nil || strings.HasPrefix(line, "* ") {
			continue
		}
		d := Device{Serial: m[1], State: State(m[2])}
		if model := modelField.FindStringSubmatch(line); model != nil {
			d.Model = strings.ReplaceAll(model[1], "_", " ")
		}
		out = append(out, d)
	}
	return out
}

// Devices lists the phones that adb knows, in any state.
func (a ADB) Devices(ctx context.Context) ([]Device, error) {
	var out strings.Builder
	cmd := a.command(ctx, "devices", "-l")
	cmd.Stdout = &out
	if err := run(cmd); err != nil {
		return nil, err
	}
	return parseDevices(out.String()), nil
}
