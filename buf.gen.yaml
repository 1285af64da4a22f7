# Client stubs. `python tools/stubs.py LANGUAGE` writes the input and runs one language's plugins.
# docs/stubs.md says where each plugin comes from.
version: v2
inputs:
  # The protos together with Google's that they import, so that nothing needs fetching.
  - binary_image: build/upcard.binpb
    paths: [upcard]
plugins:
  - local: protoc-gen-go
    out: build/stubs/go
    opt: paths=source_relative
  - local: protoc-gen-go-grpc
    out: build/stubs/go
    opt: paths=source_relative

  - protoc_builtin: java
    out: build/stubs/java
  - protoc_builtin: kotlin
    out: build/stubs/java
  - local: grpc_java_plugin
    out: build/stubs/java

  - local: protoc-gen-swift
    out: build/stubs/swift
    opt: Visibility=Public
    # Go, Java and C# get Google's messages from a package; here they are generated.
    include_imports: true
  - local: protoc-gen-grpc-swift-2
    out: build/stubs/swift
    opt: [Visibility=Public, Server=false]

  - protoc_builtin: csharp
    out: build/stubs/csharp
  - local: grpc_csharp_plugin
    out: build/stubs/csharp
    opt: no_server

  - local: protoc-gen-es
    out: build/stubs/typescript
    opt: target=ts
    include_imports: true
