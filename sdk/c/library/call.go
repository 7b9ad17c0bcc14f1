package main

/*
#cgo CFLAGS: -I${SRCDIR}/../include
#include "tandem.h"
#include "thread.h"
static const char *keep(int slot, _GoString_ s) { return thread_keep(slot, _GoStringPtr(s), _GoStringLen(s)); }
*/
import "C"

import "github.com/tandem/tandem/sdk/c/internal/api"

// A call is one call from C. A bad argument ends it by a panic with a refusal, so that
// the generated functions need no branches.
type call struct {
	api.Call
	err error
}

type refusal struct{ error }

func must[T any](v T, err error) T {
	if err != nil {
		panic(refusal{err})
	}
	return v
}

func use[T api.Resource](c *call, h api.Handle) T { return must(api.Use[T](&c.Call, h)) }

func (c *call) finish(panicked any) api.Status {
	if r, ok := panicked.(refusal); ok {
		c.err = r.error
	} else if panicked != nil {
		c.err = api.Panicked(panicked)
	}
	c.End()
	status, detail, limit := api.Explain(c.err)
	if status > api.StatusNone {
		C.keep(C.SLOT_ERROR, detail)
		C.keep(C.SLOT_LIMIT, limit)
	}
	return status
}

func (c *call) end(result *C.tandem_status) { *result = C.tandem_status(c.finish(recover())) }

func (c *call) endNumber(result *C.double) {
	if !flatSucceeded(c.finish(recover())) {
		*result = 0
	}
}

func (c *call) endText(result **C.char) {
	if !flatSucceeded(c.finish(recover())) {
		*result = flatText("")
	}
}

func flatSucceeded(status api.Status) bool {
	C.keep(C.SLOT_FLAT_STATUS, string([]byte{byte(status)}))
	return status == api.StatusOK
}

func flatText(text string) *C.char { return C.keep(C.SLOT_FLAT, text) }
