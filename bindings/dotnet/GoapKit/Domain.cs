using System;
using System.Text;

namespace GoapKit
{
    /// <summary>The variables, types, actions and goals of a domain file. It never changes.</summary>
    public sealed unsafe class Domain : NativeObject, IDisposable
    {
        private readonly Ownership ownership;

        private Domain(ulong handle) : base(handle) => ownership = new Ownership(handle);

        /// <summary>Reads a TOML or JSON file from disk, and the files that it includes.</summary>
        public static Domain Open(string path, Loader? loader = null)
        {
            Ownership.CheckVersion();
            ulong domain;
            fixed (byte* text = Utf8.Terminated(path))
            {
                GoapException.Check(Native.goap_domain_open(loader?.Handle ?? 0, text, &domain));
            }
            GC.KeepAlive(loader);
            return new Domain(domain);
        }

        /// <summary>Reads a file's contents. Its name chooses between TOML and JSON, and appears in errors.</summary>
        public static Domain Parse(string name, string contents, Loader? loader = null)
        {
            Ownership.CheckVersion();
            ulong domain;
            byte[] bytes = Encoding.UTF8.GetBytes(contents);
            fixed (byte* text = Utf8.Terminated(name), first = bytes)
            {
                GoapException.Check(Native.goap_domain_parse(loader?.Handle ?? 0, text, first, (nuint)bytes.Length, &domain));
            }
            GC.KeepAlive(loader);
            return new Domain(domain);
        }

        /// <summary>The files that it was read from, to watch for changes.</summary>
        public string[] GetFiles()
        {
            byte* text;
            return Text(Native.goap_domain_files(Handle, &text), &text).Split('\n', StringSplitOptions.RemoveEmptyEntries);
        }

        /// <summary>The names of one kind, in the order of their declaration.</summary>
        public Name[] GetNames(GoapDeclared kind) => List<uint, Name>(
            (buffer, capacity, count) => Native.goap_domain_names(Handle, (uint)kind, buffer, capacity, count),
            id => new Name(id));

        /// <summary>Looks for mistakes as <c>goap check</c> does. The text is empty if it finds none.</summary>
        public string Check()
        {
            byte* text;
            return Text(Native.goap_domain_check(Handle, &text), &text);
        }

        /// <inheritdoc/>
        public void Dispose() => ownership.Dispose();
    }
}
