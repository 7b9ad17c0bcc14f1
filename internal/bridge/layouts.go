package bridge

import "reflect"

// SetLayouts has a *motion.Rules[S, I] treat the memory of S and I as other types, which
// must fit in them. The C library learns a body's fields only at run time.
var SetLayouts func(rules any, body, input reflect.Type)
