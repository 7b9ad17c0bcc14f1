package fault

// NewerFormat is nil unless the first byte of a stored value is a version above the one that this
// server reads. Such a value is not damaged, and must be left as it is.
func NewerFormat(what string, value []byte, reads byte) *Error {
	if len(value) == 0 || value[0] <= reads {
		return nil
	}
	return New(WrongVersion, "%s has format %d, and this server reads %d; upgrade the server", what, value[0], reads)
}
