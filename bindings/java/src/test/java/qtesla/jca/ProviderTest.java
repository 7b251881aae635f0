package qtesla.jca;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static qtesla.jca.Fixtures.MESSAGE;
import static qtesla.jca.Fixtures.OURS;
import static qtesla.jca.Fixtures.generate;
import static qtesla.jca.Fixtures.sign;
import static qtesla.jca.Fixtures.signature;
import static qtesla.jca.Fixtures.verify;
import static qtesla.jca.QTeslaParameters.P1;
import static qtesla.jca.QTeslaParameters.P3;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.InvalidKeyException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.Security;
import java.security.Signature;
import java.security.SignatureException;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ProviderTest {
    @Test
    void servesTheCallsOfThePapersThirdListing() throws Exception {
        Security.addProvider(new QTeslaProvider());
        KeyPair pair = KeyPairGenerator.getInstance("qTESLA-P3").generateKeyPair();
        Signature both = Signature.getInstance("qTESLA-P3");
        assertTrue(verify(both, pair.getPublic(), MESSAGE, sign(both, pair.getPrivate(), MESSAGE)));
    }

    @Test
    void tellsItsSizes() {
        assertEquals(List.of(14880, 5224, 2592), List.of(P1.publicKeySize(), P1.privateKeySize(), P1.signatureSize()));
        assertEquals(List.of(38432, 12392, 5664), List.of(P3.publicKeySize(), P3.privateKeySize(), P3.signatureSize()));
    }

    @Test
    void seedGivesTheSameKeyWithAnyNumberOfThreads() throws Exception {
        KeyPair[] pairs = new KeyPair[2];
        for (int threads = 2; threads >= 1; threads--) {
            QTeslaProvider.setThreads(threads);
            assertEquals(threads, QTeslaProvider.getThreads());
            SecureRandom seeded = SecureRandom.getInstance("SHA1PRNG");
            seeded.setSeed(1);
            KeyPairGenerator generator = KeyPairGenerator.getInstance("qTESLA-P3", OURS);
            generator.initialize(P3, seeded);
            pairs[threads - 1] = generator.generateKeyPair();
        }
        assertEquals(pairs[0].getPrivate(), pairs[1].getPrivate());
        assertNotEquals(pairs[0].getPrivate(), generate(P3).getPrivate());
        assertThrows(IllegalArgumentException.class, () -> QTeslaProvider.setThreads(0));
    }

    @Test
    void messageMayComeInPiecesAndEachInitStartsAfresh() throws Exception {
        KeyPair pair = generate(P1);
        byte[] message = new byte[100_000];
        new Random(1).nextBytes(message);
        Signature signer = signature(P1);
        signer.initSign(pair.getPrivate());
        signer.update(MESSAGE);
        signer.initSign(pair.getPrivate());
        signer.update(message[0]);
        signer.update(message, 1, 39_999);
        signer.update(ByteBuffer.allocateDirect(60_000).put(message, 40_000, 60_000).flip());
        assertTrue(verify(signature(P1), pair.getPublic(), message, signer.sign()));
        assertTrue(verify(signature(P1), pair.getPublic(), new byte[0], signer.sign()));
    }

    @Test
    void badSignatureIsFalse() throws Exception {
        KeyPair pair = generate(P1);
        Signature verifier = signature(P1);
        byte[] good = sign(verifier, pair.getPrivate(), MESSAGE);
        byte[] changed = good.clone();
        changed[5] ^= 1;
        for (byte[] bad : new byte[][] {changed, Arrays.copyOf(good, good.length + 1), new byte[0], null}) {
            assertFalse(verify(verifier, pair.getPublic(), MESSAGE, bad));
        }
        assertFalse(verify(verifier, generate(P1).getPublic(), MESSAGE, good));
        assertTrue(verify(verifier, pair.getPublic(), MESSAGE, good));
    }

    @Test
    void badKeyGivesTheExceptionOfTheJca() throws Exception {
        KeyPair pair = generate(P1);
        KeyFactory factory = KeyFactory.getInstance("qTESLA-P1", OURS);
        byte[] outOfRange = pair.getPublic().getEncoded();
        byte[] tooLarge = pair.getPrivate().getEncoded();
        Arrays.fill(outOfRange, 100, 110, (byte) 0xff);
        Arrays.fill(tooLarge, 100, 110, (byte) 0x7f);
        for (byte[] bad : List.of(outOfRange, tooLarge, new byte[0], generate(P3).getPublic().getEncoded())) {
            assertThrows(InvalidKeySpecException.class, () -> factory.generatePublic(new X509EncodedKeySpec(bad)));
            assertThrows(InvalidKeySpecException.class, () -> factory.generatePrivate(new PKCS8EncodedKeySpec(bad)));
        }

        Signature signer = signature(P1);
        signer.initSign(pair.getPrivate());
        for (KeyPair other : List.of(generate(P3), KeyPairGenerator.getInstance("Ed25519").generateKeyPair())) {
            assertThrows(InvalidKeyException.class, () -> signer.initSign(other.getPrivate()));
            assertThrows(InvalidKeyException.class, () -> signer.initVerify(other.getPublic()));
        }
        assertThrows(InvalidKeyException.class, () -> signer.initSign(null));
        assertThrows(SignatureException.class, signer::sign);
    }

    @Test
    void messageOfAFileSignatureIsRefused() throws Exception {
        byte[] reserved = "qtesla file signature\0".getBytes(StandardCharsets.US_ASCII);
        assertThrows(SignatureException.class, () -> sign(signature(P1), generate(P1).getPrivate(), reserved));
    }

    @Test
    void destroyedKeyIsGoneEvenFromASignatureInProgress() throws Exception {
        KeyPair pair = generate(P1);
        Signature signer = signature(P1);
        byte[] earlier = sign(signer, pair.getPrivate(), MESSAGE);
        pair.getPrivate().destroy();
        assertTrue(pair.getPrivate().isDestroyed());
        assertThrows(SignatureException.class, signer::sign);
        assertThrows(InvalidKeyException.class, () -> signer.initSign(pair.getPrivate()));
        assertThrows(IllegalStateException.class, pair.getPrivate()::getEncoded);
        assertTrue(verify(signer, pair.getPublic(), MESSAGE, earlier));
    }

    @Test
    void keysSurviveSpecsAndSerialization() throws Exception {
        KeyPair pair = generate(P3);
        KeyFactory factory = KeyFactory.getInstance("qTESLA-P3", OURS);
        PKCS8EncodedKeySpec spec = factory.getKeySpec(pair.getPrivate(), PKCS8EncodedKeySpec.class);
        assertEquals(pair.getPrivate(), factory.generatePrivate(spec));

        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(pair);
        }
        KeyPair copy = (KeyPair) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        assertArrayEquals(pair.getPublic().getEncoded(), copy.getPublic().getEncoded());
        assertTrue(verify(signature(P3), pair.getPublic(), MESSAGE, sign(signature(P3), copy.getPrivate(), MESSAGE)));
    }

    @Test
    void panicInRustBecomesAnException() {
        String message = assertThrows(RuntimeException.class, () -> Native.size("qTESLA-p-I", 99)).getMessage();
        assertTrue(message.contains("index out of bounds"), message);
    }
}
