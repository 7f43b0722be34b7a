name: codemux
version: 1.0.0
description: Tells Codemux what Hermes is doing. It can also take approvals there, if you turn that on.
