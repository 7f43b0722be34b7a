name: codemux
version: 1.0.0
description: Tells Codemux what Hermes is doing. It only listens.
