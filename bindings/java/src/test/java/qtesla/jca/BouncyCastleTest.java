package qtesla.jca;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static qtesla.jca.Fixtures.BOUNCY_CASTLE;
import static qtesla.jca.Fixtures.MESSAGE;
import static qtesla.jca.Fixtures.OURS;
import static qtesla.jca.Fixtures.bouncyCastleGenerator;
import static qtesla.jca.Fixtures.generate;
import static qtesla.jca.Fixtures.qtesla;
import static qtesla.jca.Fixtures.sign;
import static qtesla.jca.Fixtures.signature;
import static qtesla.jca.Fixtures.verify;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BouncyCastleTest {
    @TempDir
    Path folder;

    private static Signature theirSignature() throws Exception {
        return Signature.getInstance("qTESLA", BOUNCY_CASTLE);
    }

    private static KeyPair load(KeyFactory factory, byte[] publicKey, byte[] privateKey) throws Exception {
        KeyPair pair = new KeyPair(factory.generatePublic(new X509EncodedKeySpec(publicKey)),
                factory.generatePrivate(new PKCS8EncodedKeySpec(privateKey)));
        assertArrayEquals(publicKey, pair.getPublic().getEncoded());
        assertArrayEquals(privateKey, pair.getPrivate().getEncoded());
        return pair;
    }

    private static void assertEachVerifiesTheOther(QTeslaParameters set, KeyPair ours, KeyPair theirs)
            throws Exception {
        byte[] byUs = sign(signature(set), ours.getPrivate(), MESSAGE);
        byte[] byThem = sign(theirSignature(), theirs.getPrivate(), MESSAGE);
        assertTrue(verify(theirSignature(), theirs.getPublic(), MESSAGE, byUs));
        assertTrue(verify(signature(set), ours.getPublic(), MESSAGE, byThem));
        assertFalse(verify(signature(set), ours.getPublic(), new byte[1], byThem));
    }

    @ParameterizedTest
    @EnumSource
    void theirKeysWorkInOurProvider(QTeslaParameters set) throws Exception {
        KeyPair theirs = bouncyCastleGenerator(set).generateKeyPair();
        KeyFactory factory = KeyFactory.getInstance(set.algorithm(), OURS);
        KeyPair ours = load(factory, theirs.getPublic().getEncoded(), theirs.getPrivate().getEncoded());
        assertEachVerifiesTheOther(set, ours, theirs);
        assertEachVerifiesTheOther(set, theirs, theirs);
    }

    @ParameterizedTest
    @EnumSource
    void ourKeysWorkInTheirProvider(QTeslaParameters set) throws Exception {
        KeyPair ours = generate(set);
        KeyFactory factory = KeyFactory.getInstance("qTESLA", BOUNCY_CASTLE);
        KeyPair theirs = load(factory, ours.getPublic().getEncoded(), ours.getPrivate().getEncoded());
        assertEachVerifiesTheOther(set, ours, theirs);
    }

    private void assertCommandAndTheyVerifyEachOther(KeyPair theirs) throws Exception {
        Files.write(folder.resolve("message"), MESSAGE);
        qtesla(folder, "sign --raw -k k.key message");
        byte[] byCommand = Files.readAllBytes(folder.resolve("message.sig"));
        assertTrue(verify(theirSignature(), theirs.getPublic(), MESSAGE, byCommand));
        Files.write(folder.resolve("message.sig"), sign(theirSignature(), theirs.getPrivate(), MESSAGE));
        assertTrue(qtesla(folder, "verify --raw -p k.pub message").contains("message: OK"));
    }

    @ParameterizedTest
    @EnumSource
    void theirKeysWorkInTheCommand(QTeslaParameters set) throws Exception {
        KeyPair theirs = bouncyCastleGenerator(set).generateKeyPair();
        Files.write(folder.resolve("public.der"), theirs.getPublic().getEncoded());
        Files.write(folder.resolve("private.der"), theirs.getPrivate().getEncoded());
        qtesla(folder, "import --format der -o k public.der");
        qtesla(folder, "import --format der -o k private.der");
        assertCommandAndTheyVerifyEachOther(theirs);
    }

    @ParameterizedTest
    @EnumSource
    void theCommandsKeysWorkInTheirProvider(QTeslaParameters set) throws Exception {
        qtesla(folder, "keygen -o k -a " + set.set());
        qtesla(folder, "export --format der -o public.der k.pub");
        qtesla(folder, "export --format der -o private.der k.key");
        assertCommandAndTheyVerifyEachOther(load(KeyFactory.getInstance("qTESLA", BOUNCY_CASTLE),
                Files.readAllBytes(folder.resolve("public.der")), Files.readAllBytes(folder.resolve("private.der"))));
    }
}
