// Package symbols names the code of stripped libraries from their unstripped copies.
package symbols

import (
	"cmp"
	"debug/elf"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
)

// Folder is the libraries in a folder and below it. A library counts only for its own build ID: another build's names would be wrong.
type Folder struct {
	dir       string
	byBuildID map[string][]string // paths
	names     []string            // of the files
	functions map[string][]elf.Symbol
	Warnings  []string
}

// Open reads only the files' headers.
func Open(dir string) (*Folder, error) {
	f := &Folder{dir: dir, byBuildID: map[string][]string{}, functions: map[string][]elf.Symbol{}}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil && path == "." {
			return err
		}
		path = filepath.Join(dir, path)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			f.add(path)
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("--symbols %s: %w", dir, err)
	}
	if len(f.names) == 0 {
		f.Warnings = append(f.Warnings, fmt.Sprintf("%s holds no ELF library; unpack a symbols.zip first.", dir))
	}
	return f, nil
}

func (f *Folder) add(path string) {
	lib, err := elf.Open(path)
	if err != nil {
		return // any other kind of file
	}
	defer func() { _ = lib.Close() }() // it was only read
	f.names = append(f.names, filepath.Base(path))
	if id := buildID(lib); id != "" {
		f.byBuildID[id] = append(f.byBuildID[id], path)
	}
}

// buildID finds the GNU note: three numbers, which are two lengths and a type, then a name and a value, each padded to four bytes.
func buildID(lib *elf.File) string {
	const header, gnuBuildID = 12, 3
	padded := func(n uint32) uint64 { return (uint64(n) + 3) &^ 3 }
	for _, section := range lib.Sections {
		if section.Type != elf.SHT_NOTE {
			continue
		}
		notes, _ := io.ReadAll(io.LimitReader(section.Open(), 1<<16)) // a damaged note holds no ID
		for len(notes) >= header {
			size, kind := lib.ByteOrder.Uint32(notes[4:]), lib.ByteOrder.Uint32(notes[8:])
			value := header + padded(lib.ByteOrder.Uint32(notes))
			if value+uint64(size) > uint64(len(notes)) {
				break
			}
			if kind == gnuBuildID && string(notes[header:value]) == "GNU\x00" {
				return hex.EncodeToString(notes[value:][:size])
			}
			notes = notes[min(value+padded(size), uint64(len(notes))):]
		}
	}
	return ""
}

// Name returns the mangled name of the function at an offset, or nothing.
func (f *Folder) Name(file, buildID string, offset uint64) string {
	functions, loaded := f.functions[buildID+file]
	if !loaded {
		functions = f.load(file, buildID)
		f.functions[buildID+file] = functions
	}
	i := sort.Search(len(functions), func(i int) bool { return functions[i].Value > offset }) - 1
	if i < 0 || offset-functions[i].Value >= functions[i].Size {
		return ""
	}
	return functions[i].Name
}

func (f *Folder) load(file, buildID string) (best []elf.Symbol) {
	// The stripped copy often lies in the same folder.
	for _, path := range f.byBuildID[buildID] {
		if found := functionsOf(path); len(found) > len(best) {
			best = found
		}
	}
	// Unity's copy of libil2cpp.so is libil2cpp.sym.so.
	namesake := func(name string) bool { return strings.HasPrefix(name, strings.TrimSuffix(file, ".so")+".") }
	switch {
	case best != nil:
	case f.byBuildID[buildID] != nil:
		f.Warnings = append(f.Warnings, fmt.Sprintf("The copy of %s in %s is stripped too.", file, f.dir))
	case slices.ContainsFunc(f.names, namesake):
		f.Warnings = append(f.Warnings, fmt.Sprintf("The %s in %s is not used: it lacks the build ID of the one that ran, %s.",
			file, f.dir, cmp.Or(buildID, "which has none")))
	}
	return best
}

func functionsOf(path string) (out []elf.Symbol) {
	lib, err := elf.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = lib.Close() }() // it was only read
	all, _ := lib.Symbols()            // a stripped library has none
	for _, s := range all {
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC && s.Size > 0 {
			if lib.Machine == elf.EM_ARM {
				s.Value &^= 1 // that bit marks Thumb code
			}
			out = append(out, s)
		}
	}
	slices.SortStableFunc(out, func(a, b elf.Symbol) int { return cmp.Compare(a.Value, b.Value) })
	return out
}
