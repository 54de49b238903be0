package adb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"

	"al.essio.dev/pkg/shellescape"

	"frametop/device/link"
	"frametop/stats/coll"
)

// ErrNoPhone says what to do when adb knows no phone at all.
var ErrNoPhone = errors.New("no phone found: connect one and turn on USB debugging under Settings > Developer options")

// SeveralError lists the phones that the user must choose from.
type SeveralError struct{ Devices []Device }

func (e *SeveralError) Error() string {
	return "several phones are connected; choose one with -s SERIAL or ANDROID_SERIAL:" + list(e.Devices)
}

func list(devices []Device) string {
	var b strings.Builder
	for _, d := range devices {
		b.WriteString(strings.TrimRight(fmt.Sprintf("\n  %s  %s  %s", d.Serial, d.State, d.Model), " "))
	}
	return b.String()
}

// Phone is the phone with a given serial, or else the only one there is. It implements link.Phone.
type Phone struct {
	adb ADB

	mu      sync.Mutex
	serial  string
	reached bool
	several *SeveralError // from the last attempt to connect
}

// Phone does not look for the phone yet. serial may be empty.
func (a ADB) Phone(serial string) *Phone { return &Phone{adb: a, serial: serial} }

// Choose answers a SeveralError. Any goroutine may call it.
func (p *Phone) Choose(serial string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.reached {
		p.serial = serial
	}
}

// Choices lists the phones, while there are several and none has been chosen. Any goroutine may call it.
func (p *Phone) Choices() []Device {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.several == nil {
		return nil
	}
	return p.several.Devices
}

// Address is the name by which adb knows the phone. It is empty until there is one.
func (p *Phone) Address() string {
	serial, _ := p.identity()
	return serial
}

func (p *Phone) identity() (serial string, reached bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.serial, p.reached
}

// Connect implements link.Phone.
func (p *Phone) Connect(ctx context.Context) (link.Shell, error) {
	serial, reached := p.identity()
	if reached { // the list of phones is needed only to say what is wrong
		if sh, err := p.open(ctx, serial); err == nil {
			return sh, nil
		}
	}
	devices, err := p.adb.Devices(ctx)
	if err != nil {
		return nil, err
	}
	found, err := pick(devices, serial)
	p.mu.Lock()
	p.several, _ = errors.AsType[*SeveralError](err)
	p.mu.Unlock()
	if err != nil {
		if _, _, notAddress := net.SplitHostPort(serial); reached && notAddress == nil {
			// A restarted server has forgotten its Wi-Fi phones. The next attempt shows whether this worked.
			_ = run(p.adb.command(ctx, "connect", serial))
		}
		return nil, err
	}
	sh, err := p.open(ctx, found.Serial)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.serial = found.Serial
	p.reached = true
	return sh, nil
}

func (p *Phone) open(ctx context.Context, serial string) (*shell, error) {
	sh, err := openShell(p.adb, serial)
	if err != nil {
		return nil, err
	}
	if _, err := sh.exchange(ctx, ":"); err != nil {
		sh.Close()
		return nil, err
	}
	return sh, nil
}

func pick(devices []Device, serial string) (Device, error) {
	candidates := coll.Without(devices, func(d Device) bool { return serial != "" && d.Serial != serial })
	switch {
	case len(candidates) > 1:
		return Device{}, &SeveralError{candidates}
	case len(candidates) == 1:
		return candidates[0], candidates[0].Trouble()
	case serial == "":
		return Device{}, ErrNoPhone
	case len(devices) > 0:
		return Device{}, fmt.Errorf("the phone %s is not connected; these are:%s", serial, list(devices))
	}
	return Device{}, fmt.Errorf("the phone %s is not connected: check its cable or Wi-Fi", serial)
}

// Pull implements link.Phone.
func (p *Phone) Pull(ctx context.Context, path string, to io.Writer) error {
	return p.execOut(ctx, "cat "+shellescape.Quote(path), to)
}

// execOut copies a command's output byte for byte.
func (p *Phone) execOut(ctx context.Context, line string, to io.Writer) error {
	cmd := p.adb.command(ctx, "-s", p.Address(), "exec-out", line)
	cmd.Stdout = to
	return run(cmd)
}

// Screencap implements link.Phone. With several displays it would print a warning among the pixels.
func (p *Phone) Screencap(ctx context.Context, to io.Writer) error {
	return p.execOut(ctx, "screencap 2>/dev/null", to)
}
