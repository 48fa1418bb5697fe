// Runs the demo model after, and before, .NET's own use of the system's OpenSSL and of compression.

using System.IO.Compression;
using System.IO.Pipes;
using System.Net.Security;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using Tenrill;

await UseTlsAndCompression();
using var scope = new DisposeScope();
using var model = Model.Load("demo/model");
var samples = TensorMap.LoadNpz("demo/samples.npz");
var pixels = new AlignedArray<float>(samples["image"].ToArray<float>());
float[] scores = model.Call(Tensor.Share(pixels, samples["image"].Shape)).Only.ToArray<float>();
await UseTlsAndCompression();
Console.WriteLine(TensorFlowRuntime.Path);
return scores.Zip(samples["expected"].ToArray<float>()).All(pair => Math.Abs(pair.First - pair.Second) < 1e-5) ? 0 : 1;

static async Task UseTlsAndCompression()
{
    using var key = ECDsa.Create(ECCurve.NamedCurves.nistP256);
    using X509Certificate2 certificate = new CertificateRequest("CN=test", key, HashAlgorithmName.SHA256)
        .CreateSelfSigned(DateTimeOffset.Now.AddDays(-1), DateTimeOffset.Now.AddDays(1));
    string name = $"tenrill-{Guid.NewGuid():N}";
    using var near = new NamedPipeServerStream(name, PipeDirection.InOut);
    using var far = new NamedPipeClientStream(name);
    await Task.WhenAll(near.WaitForConnectionAsync(), far.ConnectAsync());
    using var server = new SslStream(near);
    using var client = new SslStream(far, false, (_, shown, _, _) => shown!.Equals(certificate));
    await Task.WhenAll(server.AuthenticateAsServerAsync(certificate), client.AuthenticateAsClientAsync("test"));
    using (var packed = new GZipStream(client, CompressionLevel.Optimal, leaveOpen: true)) packed.Write([42]);
    using var unpacked = new GZipStream(server, CompressionMode.Decompress);
    if (unpacked.ReadByte() != 42) throw new InvalidDataException("TLS or compression is broken.");
}
