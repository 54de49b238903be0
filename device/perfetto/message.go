package perfetto

import "google.golang.org/protobuf/encoding/protowire"

// message walks a protobuf message's fields without allocating.
type message struct {
	rest    []byte
	field   protowire.Number
	number  int64  // of a varint field, else 0
	data    []byte // of a length-delimited field, else nil
	damaged bool
}

// fieldsOf returns a pointer because a loop copies its variable on every turn.
func fieldsOf(data []byte) *message { return &message{rest: data} }

func (m *message) next() bool {
	if len(m.rest) == 0 {
		return false
	}
	// Nearly all fields have a one-byte tag, and hold a number or under 128 bytes. They take a short cut.
	if b := m.rest; len(b) > 1 && isOneByteTag(b[0]) {
		field := protowire.Number(b[0] >> 3)
		switch protowire.Type(b[0] & 7) {
		case protowire.BytesType:
			if size := int(b[1]); size < 0x80 && 2+size <= len(b) {
				m.field = field
				m.number = 0
				m.data = b[2 : 2+size]
				m.rest = b[2+size:]
				return true
			}
		case protowire.VarintType:
			if v, n := protowire.ConsumeVarint(b[1:]); n > 0 {
				m.field = field
				m.number = int64(v) //nolint:gosec // negative numbers are encoded so
				m.data = nil
				m.rest = b[1+n:]
				return true
			}
		default:
		}
	}
	field, kind, n := protowire.ConsumeTag(m.rest)
	if n > 0 {
		m.field = field
		m.number = 0
		m.data = nil
		m.rest = m.rest[n:]
		switch kind {
		case protowire.VarintType:
			var v uint64
			v, n = protowire.ConsumeVarint(m.rest)
			m.number = int64(v) //nolint:gosec // negative numbers are encoded so
		case protowire.BytesType:
			m.data, n = protowire.ConsumeBytes(m.rest)
		default:
			n = protowire.ConsumeFieldValue(field, kind, m.rest)
		}
	}
	m.damaged = n < 0
	if m.damaged {
		return false
	}
	m.rest = m.rest[n:]
	return true
}

// isOneByteTag reports whether b is the whole tag of a field, which holds for the numbers 1 to 15.
func isOneByteTag(b byte) bool { return b >= 1<<3 && b < 0x80 }

// id reads a field that holds a process, thread or sequence id.
func (m *message) id() int32 { return int32(m.number) } //nolint:gosec // they are 32 bits wide

// nested follows a path of fields, and returns the last of each number. It is nil if one is absent.
func nested(data []byte, path ...protowire.Number) []byte {
	for _, field := range path {
		var inner []byte
		for m := fieldsOf(data); m.next(); {
			if m.field == field {
				inner = m.data
			}
		}
		data = inner
	}
	return data
}

// numberIn is 0 for a field that is absent.
func numberIn(data []byte, field protowire.Number) (n int64) {
	for m := fieldsOf(data); m.next(); {
		if m.field == field {
			n = m.number
		}
	}
	return n
}

// idIn is numberIn for a process or thread id.
func idIn(data []byte, field protowire.Number) int32 { return int32(numberIn(data, field)) } //nolint:gosec // they are 32 bits wide

// numbersIn reads a repeated field, packed or not.
func numbersIn(data []byte, field protowire.Number) (out []int64) {
	for m := fieldsOf(data); m.next(); {
		if m.field == field && m.data == nil {
			out = append(out, m.number)
		}
		for packed := m.data; m.field == field && len(packed) > 0; {
			v, n := protowire.ConsumeVarint(packed)
			if n < 0 {
				break
			}
			out = append(out, int64(v)) //nolint:gosec // negative numbers are encoded so
			packed = packed[n:]
		}
	}
	return out
}
