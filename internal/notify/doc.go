// Package notify says who is told that an approval is waiting, what they are told, and in what order.
//
// An approval's event names some channels, and [Route] finds them. Each [Channel] then has a [Notice] to
// send. [NextShare] says whose turn it is, a [Sender] makes one attempt, and its [Result] says whether and when
// to try again. The senders are in packages of their own, and this one does no I/O.
//
// It guarantees that a misspelt channel silences nothing, that one agent's flood does not hold up another's
// notices, and that the words which it gives every channel hold no argument of any call. A notice never grants
// anything: it links to the inbox, where people sign in as usual.
package notify
