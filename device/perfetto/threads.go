package perfetto

import "strings"

// nameThread keeps the latest name: a new thread has its parent's for a moment.
func (f *File) nameThread(id int32, name []byte) {
	if old, known := f.Threads[id]; len(name) > 0 && old != string(name) && (known || len(f.Threads) < maxUnmatched) {
		f.Threads[id] = strings.ToValidUTF8(string(name[:min(len(name), maxNameLength)]), "")
	}
}

// nameSwitched takes names from a bundle's packed switches of threads.
func (f *File) nameSwitched(compact []byte) {
	var names [][]byte
	for m := fieldsOf(compact); m.next(); {
		if m.field == compactNames {
			names = append(names, m.data)
		}
	}
	threads, nameOf := numbersIn(compact, compactThread), numbersIn(compact, compactNameOf)
	for i := range min(len(threads), len(nameOf)) {
		if n := nameOf[i]; n >= 0 && n < int64(len(names)) {
			f.nameThread(int32(threads[i]), names[n]) //nolint:gosec // ids are 32 bits wide
		}
	}
}
