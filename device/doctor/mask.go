package doctor

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"frametop/stats/coll"
	"frametop/stats/maybe"
	"frametop/stats/sample"
	"frametop/stats/summary"
)

// mask takes out the phone's serials and the names of apps other than the game.
type mask struct {
	game    string
	layers  map[string]string // the stand-in for each name
	apps    map[string]bool
	secrets *strings.Replacer

	keepsBacktraces bool
}

const hiddenApp = "hidden.app"

var (
	dottedName = regexp.MustCompile(`[A-Za-z]\w*(?:\.[A-Za-z_]\w*)+`)
	serialProp = regexp.MustCompile(`(?m)^\[[^\]]*serial[^\]]*\]: \[(.{4,})\]`)
	dumpField  = regexp.MustCompile(`^\s*\w+ = `)
)

func (t *Tap) newMask(s *summary.Summary) *mask {
	m := &mask{game: maybe.Value(s.Layer.Package), layers: map[string]string{}, apps: map[string]bool{}}
	m.keepsBacktraces = t.CrashMessages
	for _, name := range s.Layer.Surfaces {
		m.layers[name] = name
	}
	for _, l := range s.Layers {
		pkg := maybe.Value(l.Package)
		m.apps[pkg] = true
		switch app := fmt.Sprintf("%s%d/%[1]s.Main", hiddenApp, len(m.layers)); {
		case m.layers[l.Name] != "" || pkg == m.game && pkg != "":
			m.layers[l.Name] = l.Name
		case l.Kind == sample.SurfaceView:
			m.layers[l.Name] = "SurfaceView[" + app + "](BLAST)"
		case l.Kind == sample.Window:
			m.layers[l.Name] = app
		default:
			m.layer(l.Name)
		}
	}
	secrets := map[string]string{maybe.Value(s.Device.Serial): "SERIAL"}
	if a, has := t.Phone.(interface{ Address() string }); has {
		secrets[a.Address()] = "SERIAL"
	}
	for _, e := range t.log {
		switch e.name() {
		case "getprop":
			for _, found := range serialProp.FindAllSubmatch(e.reply.Output, -1) {
				secrets[string(found[1])] = "SERIAL"
			}
		case "ps", "cmd-package":
			for _, name := range dottedName.FindAll(e.reply.Output, -1) {
				m.apps[string(name)] = true
			}
		}
	}
	delete(m.apps, m.game)
	delete(m.apps, "")
	maps.Copy(secrets, m.layers)
	var pairs []string
	for _, secret := range slices.SortedFunc(maps.Keys(secrets), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		if len(secret) >= 4 { // anything shorter would match by chance
			pairs = append(pairs, secret, secrets[secret])
		}
	}
	m.secrets = strings.NewReplacer(pairs...)
	return m
}

// layer returns the stand-in for a layer's name. It also serves for a layer that counted no frames, and so is in no summary.
func (m *mask) layer(name string) string {
	if m.layers[name] == "" {
		m.layers[name] = fmt.Sprint("hidden layer ", len(m.layers))
		if name == "none" || m.game != "" && strings.Contains(name, m.game+"/") {
			m.layers[name] = name
		}
	}
	return m.layers[name]
}

func (m *mask) text(text string) string {
	return dottedName.ReplaceAllStringFunc(m.secrets.Replace(text), func(name string) string {
		for end := len(name); end > 0 && name[:end] != m.game; end = strings.LastIndexByte(name[:end], '.') {
			if m.apps[name[:end]] {
				return hiddenApp
			}
		}
		return name
	})
}

// reply keeps only what frametop reads of a reply. The rest may hold anything.
func (m *mask) reply(read, text string) string {
	var out strings.Builder
	inName := false // a layer's name may go on over several lines
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " = ")
		inName = inName && !dumpField.MatchString(line)
		parts := kept[read].FindAllString(strings.TrimRight(line, "\r\n"), -1)
		switch {
		case inName, parts == nil, m.listsOtherApp(read, line):
			continue
		case key == "layerName":
			out.WriteString("layerName = " + m.layer(value) + "\n")
			inName = m.layer(value) != value
		default:
			out.WriteString(m.text(strings.Join(parts, " ")) + "\n")
		}
	}
	return out.String()
}

// listsOtherApp reports whether a line of a list of processes or packages is neither its heading nor the game's.
func (m *mask) listsOtherApp(read, line string) bool {
	if read != "ps" && read != "cmd-package" {
		return false
	}
	return !strings.Contains(line, "NAME") && !slices.Contains(dottedName.FindAllString(line, -1), m.game)
}

// activity hides even an app that has drawn nothing.
func (m *mask) activity(a sample.Activity) string {
	if a == "" || a.Package() == m.game {
		return string(a)
	}
	return hiddenApp + "/.Main"
}

// backtrace is nil unless the user asked for it, since a report on the phone's reads needs none.
func (m *mask) backtrace(lines []string) []string {
	if !m.keepsBacktraces {
		return nil
	}
	return coll.Map(lines, m.text)
}

func (m *mask) sample(s *sample.Sample) {
	if s.Phone != nil {
		s.Phone.Serial = ""
	}
	if s.App != nil && s.App.Package != m.game {
		s.App = nil
	}
	if s.Render != nil && s.Render.Package != m.game {
		s.Render = nil
	}
	for i := range s.Owners {
		if s.Owners[i].Package != m.game {
			s.Owners[i].Package = fmt.Sprint(hiddenApp, s.Owners[i].UID)
		}
	}
	for i := range s.Deaths {
		s.Deaths[i].Backtrace = m.backtrace(s.Deaths[i].Backtrace)
	}
	for i := range s.Works {
		s.Works[i].Name = ""
	}
	for i := range s.Events {
		e := &s.Events[i]
		if e.Kind == sample.EventFront || e.Kind == sample.EventBeside {
			e.Text = m.activity(sample.Activity(e.Text))
		}
		e.Text = m.text(e.Text)
	}
	if s.Load != nil && s.Load.Package != m.game {
		s.Load.Package = hiddenApp
	}
	for i := range s.Presents {
		s.Presents[i].Surface = m.layer(s.Presents[i].Surface)
	}
	for i := 0; s.Poll != nil && i < len(s.Poll.Layers); i++ {
		s.Poll.Layers[i].Surface = m.layer(s.Poll.Layers[i].Surface)
	}
}
