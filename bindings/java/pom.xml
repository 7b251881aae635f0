<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>qtesla</groupId>
  <artifactId>qtesla-jca</artifactId>
  <version>0.1.0</version>
  <description>A JCA provider for qTESLA, over the Rust library</description>
  <licenses>
    <license><name>MIT OR Apache-2.0</name></license>
  </licenses>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <cargo.target>${project.basedir}/native/target</cargo.target>
    <!-- The qtesla command, for the tests that exchange keys and signatures with it. -->
    <qtesla.root>${project.basedir}/../..</qtesla.root>
    <qtesla.command>${qtesla.root}/target/release/qtesla</qtesla.command>
    <qtesla.built>${skipTests}</qtesla.built>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.5</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <!-- The last release whose provider offers qTESLA. -->
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcprov-jdk15on</artifactId>
      <version>1.70</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>${cargo.target}/release</directory>
        <targetPath>qtesla/jca/${os.arch}</targetPath>
        <includes>
          <include>libqtesla_jni.so</include>
          <include>libqtesla_jni.dylib</include>
          <include>qtesla_jni.dll</include>
        </includes>
      </resource>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
    </resources>

    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <executions>
          <execution>
            <id>native-library</id>
            <phase>generate-resources</phase>
            <goals><goal>exec</goal></goals>
            <configuration>
              <executable>cargo</executable>
              <commandlineArgs>build --release --locked --manifest-path native/Cargo.toml --target-dir "${cargo.target}"</commandlineArgs>
            </configuration>
          </execution>
          <execution>
            <id>command-for-tests</id>
            <phase>generate-test-resources</phase>
            <goals><goal>exec</goal></goals>
            <configuration>
              <skip>${qtesla.built}</skip>
              <executable>cargo</executable>
              <workingDirectory>${qtesla.root}</workingDirectory>
              <commandlineArgs>build --release --locked --target-dir target --bin qtesla</commandlineArgs>
            </configuration>
          </execution>
          <execution>
            <!-- mvn test-compile exec:exec@benchmark -->
            <id>benchmark</id>
            <configuration>
              <executable>java</executable>
              <classpathScope>test</classpathScope>
              <arguments>
                <argument>-Dqtesla.command=${qtesla.command}</argument>
                <argument>-classpath</argument>
                <classpath/>
                <argument>qtesla.jca.Benchmark</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
        <configuration>
          <compilerArgs>
            <arg>-Xlint:all</arg>
            <arg>-Werror</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <!-- A heap of fixed size, so that the memory test sees only native growth. -->
          <argLine>-Xms96m -Xmx96m -XX:+AlwaysPreTouch -Xcheck:jni</argLine>
          <systemPropertyVariables>
            <qtesla.command>${qtesla.command}</qtesla.command>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>qtesla.jca</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-checkstyle-plugin</artifactId>
        <version>3.6.0</version>
        <configuration>
          <configLocation>checkstyle.xml</configLocation>
          <includeTestSourceDirectory>true</includeTestSourceDirectory>
          <includeResources>false</includeResources>
          <consoleOutput>true</consoleOutput>
        </configuration>
        <executions>
          <execution>
            <goals><goal>check</goal></goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
