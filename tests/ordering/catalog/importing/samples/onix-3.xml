<?xml version="1.0" encoding="UTF-8"?>
<ONIXMessage release="3.0" xmlns="http://ns.editeur.org/onix/3.0/reference">
  <Header><DefaultPriceType>02</DefaultPriceType><DefaultCurrencyCode>EUR</DefaultCurrencyCode></Header>
  <Product>
    <RecordReference>example.1</RecordReference>
    <NotificationType>03</NotificationType>
    <ProductIdentifier><ProductIDType>01</ProductIDType><IDValue>X-1</IDValue></ProductIdentifier>
    <ProductIdentifier><ProductIDType>03</ProductIDType><IDValue>9780141439587</IDValue></ProductIdentifier>
    <DescriptiveDetail>
      <ProductForm>BB</ProductForm>
      <Measure><MeasureType>01</MeasureType><Measurement>198</Measurement><MeasureUnitCode>mm</MeasureUnitCode></Measure>
      <Measure><MeasureType>08</MeasureType><Measurement>1.250</Measurement><MeasureUnitCode>lb</MeasureUnitCode></Measure>
      <Collection>
        <TitleDetail><TitleType>01</TitleType><TitleElement><TitleElementLevel>02</TitleElementLevel><TitleText>Harbour Classics</TitleText></TitleElement></TitleDetail>
        <Contributor><ContributorRole>A01</ContributorRole><PersonName>Not Hers</PersonName></Contributor>
      </Collection>
      <TitleDetail><TitleType>03</TitleType><TitleElement><TitleElementLevel>01</TitleElementLevel><TitleText>Tuz Yolu</TitleText></TitleElement></TitleDetail>
      <TitleDetail>
        <TitleType>01</TitleType>
        <TitleElement><TitleElementLevel>02</TitleElementLevel><TitleText>Harbour Classics</TitleText></TitleElement>
        <TitleElement><TitleElementLevel>01</TitleElementLevel><TitlePrefix>The</TitlePrefix><TitleWithoutPrefix>Salt Road</TitleWithoutPrefix><Subtitle>Café &amp; Sea</Subtitle></TitleElement>
      </TitleDetail>
      <Contributor><SequenceNumber>10</SequenceNumber><ContributorRole>A01</ContributorRole><CorporateName>Harbour Society</CorporateName></Contributor>
      <Contributor><SequenceNumber>2</SequenceNumber><ContributorRole>A12</ContributorRole><ContributorRole>A01</ContributorRole><NamesBeforeKey>Jan</NamesBeforeKey><PrefixToKey>van</PrefixToKey><KeyNames>Dijk</KeyNames></Contributor>
      <Contributor><SequenceNumber>1</SequenceNumber><ContributorRole>A01</ContributorRole><PersonNameInverted>Kaya, Ayşe</PersonNameInverted></Contributor>
      <Contributor><SequenceNumber>3</SequenceNumber><ContributorRole>B06</ContributorRole><PersonName>Ann Lee</PersonName></Contributor>
      <Contributor><SequenceNumber>4</SequenceNumber><ContributorRole>A24</ContributorRole><PersonName>Bob Ray</PersonName></Contributor>
      <Language><LanguageRole>02</LanguageRole><LanguageCode>tur</LanguageCode></Language>
      <Language><LanguageRole>01</LanguageRole><LanguageCode>eng</LanguageCode></Language>
      <Extent><ExtentType>03</ExtentType><ExtentValue>12</ExtentValue><ExtentUnit>03</ExtentUnit></Extent>
      <Extent><ExtentType>00</ExtentType><ExtentValue>320</ExtentValue><ExtentUnit>03</ExtentUnit></Extent>
      <Subject><SubjectSchemeIdentifier>20</SubjectSchemeIdentifier><SubjectHeadingText>salt; roads</SubjectHeadingText></Subject>
      <Subject><MainSubject/><SubjectSchemeIdentifier>93</SubjectSchemeIdentifier><SubjectCode>FFP</SubjectCode></Subject>
    </DescriptiveDetail>
    <CollateralDetail>
      <TextContent><TextType>02</TextType><ContentAudience>00</ContentAudience><Text>Short.</Text></TextContent>
      <TextContent><TextType>03</TextType><ContentAudience>02</ContentAudience><Text>Order plenty.</Text></TextContent>
      <TextContent><TextType>03</TextType><ContentAudience>00</ContentAudience><Text textformat="05"><p>A <em>long</em>
        road.</p><p>1 &lt; 2<br/>Fin</p></Text></TextContent>
      <SupportingResource><ResourceContentType>04</ResourceContentType><ResourceVersion><ResourceLink>https://press.example/author.jpg</ResourceLink></ResourceVersion></SupportingResource>
      <SupportingResource>
        <ResourceContentType>01</ResourceContentType><ContentAudience>00</ContentAudience>
        <ResourceVersion><ResourceVersionFeature><ResourceVersionFeatureType>02</ResourceVersionFeatureType><FeatureValue>90</FeatureValue></ResourceVersionFeature><ResourceLink>https://press.example/small.jpg</ResourceLink></ResourceVersion>
        <ResourceVersion><ResourceVersionFeature><ResourceVersionFeatureType>02</ResourceVersionFeatureType><FeatureValue>900</FeatureValue></ResourceVersionFeature><ResourceLink>https://press.example/cover.jpg</ResourceLink></ResourceVersion>
      </SupportingResource>
    </CollateralDetail>
    <PublishingDetail>
      <Imprint><ImprintName>Gull</ImprintName></Imprint>
      <Publisher><PublishingRole>04</PublishingRole><PublisherName>Liman</PublisherName></Publisher>
      <Publisher><PublishingRole>01</PublishingRole><PublisherName>Harbour Press</PublisherName></Publisher>
      <PublishingStatus>04</PublishingStatus>
      <PublishingDate><PublishingDateRole>11</PublishingDateRole><Date dateformat="05">1968</Date></PublishingDate>
      <PublishingDate><PublishingDateRole>01</PublishingDateRole><Date>20190304</Date></PublishingDate>
    </PublishingDetail>
    <RelatedMaterial><RelatedProduct><ProductIdentifier><ProductIDType>15</ProductIDType><IDValue>9780141439518</IDValue></ProductIdentifier></RelatedProduct></RelatedMaterial>
    <ProductSupply>
      <SupplyDetail>
        <ProductAvailability>21</ProductAvailability>
        <SupplyDate><SupplyDateRole>02</SupplyDateRole><Date dateformat="13">20190307T0900</Date></SupplyDate>
        <Stock><OnHand>500</OnHand></Stock>
        <Price><PriceAmount>9.99</PriceAmount><CurrencyCode>GBP</CurrencyCode></Price>
        <Price><PriceType>05</PriceType><PriceAmount>6.00</PriceAmount></Price>
        <Price><PriceAmount>12.500</PriceAmount></Price>
      </SupplyDetail>
    </ProductSupply>
  </Product>
</ONIXMessage>
