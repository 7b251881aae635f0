package qtesla.jca;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static qtesla.jca.Fixtures.OURS;
import static qtesla.jca.Fixtures.generate;
import static qtesla.jca.Fixtures.sign;
import static qtesla.jca.Fixtures.signature;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.Security;
import java.security.SignatureException;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Date;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.TBSCertificate;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x509.V3TBSCertificateGenerator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The provider among the JDK's own classes. */
class PlatformTest {
    private static final char[] PASSWORD = "sesame".toCharArray();

    @BeforeAll
    static void install() {
        Security.addProvider(OURS);
    }

    @AfterAll
    static void uninstall() {
        Security.removeProvider(OURS.getName());
    }

    private static Certificate selfSigned(QTeslaParameters set, KeyPair pair) throws Exception {
        SubjectPublicKeyInfo key = SubjectPublicKeyInfo.getInstance(pair.getPublic().getEncoded());
        V3TBSCertificateGenerator fields = new V3TBSCertificateGenerator();
        fields.setSerialNumber(new ASN1Integer(1));
        fields.setIssuer(new X500Name("CN=release"));
        fields.setSubject(new X500Name("CN=release"));
        fields.setStartDate(new Time(new Date()));
        fields.setEndDate(new Time(new Date()));
        fields.setSignature(key.getAlgorithm());
        fields.setSubjectPublicKeyInfo(key);
        TBSCertificate body = fields.generateTBSCertificate();
        DERBitString signed = new DERBitString(sign(signature(set), pair.getPrivate(), body.getEncoded()));
        byte[] der = new DERSequence(new ASN1Encodable[] {body, key.getAlgorithm(), signed}).getEncoded();
        return CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der));
    }

    @ParameterizedTest
    @EnumSource
    void certificateVerifiesWithItsOwnKeyAlone(QTeslaParameters set) throws Exception {
        Certificate certificate = selfSigned(set, generate(set));
        certificate.verify(certificate.getPublicKey());
        assertThrows(SignatureException.class, () -> certificate.verify(generate(set).getPublic()));
    }

    @ParameterizedTest
    @EnumSource
    void keyComesBackFromAPkcs12Store(QTeslaParameters set) throws Exception {
        KeyPair pair = generate(set);
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry("release", pair.getPrivate(), PASSWORD, new Certificate[] {selfSigned(set, pair)});
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        store.store(file, PASSWORD);

        KeyStore loaded = KeyStore.getInstance("PKCS12");
        loaded.load(new ByteArrayInputStream(file.toByteArray()), PASSWORD);
        assertEquals(pair.getPrivate(), loaded.getKey("release", PASSWORD));
        assertEquals(pair.getPublic(), loaded.getCertificate("release").getPublicKey());
    }

    @Test
    void missingOrBrokenLibraryLetsTheNextProviderServe() throws Exception {
        URL[] classes = {QTeslaProvider.class.getProtectionDomain().getCodeSource().getLocation()};
        for (InputStream library : new InputStream[] {null, InputStream.nullInputStream()}) {
            try (URLClassLoader loader = new URLClassLoader(classes, ClassLoader.getPlatformClassLoader()) {
                @Override
                public InputStream getResourceAsStream(String name) {
                    return library;
                }
            }) {
                Class<?> type = loader.loadClass(QTeslaProvider.class.getName());
                Provider provider = (Provider) type.getConstructor().newInstance();
                assertThrows(NoSuchAlgorithmException.class, () -> KeyPairGenerator.getInstance("qTESLA-P3", provider));
                Exception again = assertThrows(NoSuchAlgorithmException.class,
                        () -> KeyFactory.getInstance("qTESLA-P3", provider));
                assertTrue(again.getMessage().contains("native library"));

                // Two providers cannot have one name, so the broken services go into another.
                Provider first = new Provider("broken", "1", "") {
                    private static final long serialVersionUID = 1L;

                    @Override
                    public Service getService(String kind, String algorithm) {
                        return provider.getService(kind, algorithm);
                    }
                };
                Security.insertProviderAt(first, 1);
                try {
                    assertEquals(OURS, KeyFactory.getInstance("qTESLA-P3").getProvider());
                } finally {
                    Security.removeProvider(first.getName());
                }
            }
        }
    }
}
