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
	field, kind, n := protowire.ConsumeTag(m.rest)
	if n > 0 {
		m.rest, m.field, m.number, m.data = m.rest[n:], field, 0, nil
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
	if m.damaged = n < 0; m.damaged {
		return false
	}
	m.rest = m.rest[n:]
	return true
}

// id reads a field that holds a process, thread or sequence id.
func (m *message) id() int32 { return int32(m.number) } //nolint:gosec // they are 32 bits wide
