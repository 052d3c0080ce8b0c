<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE ONIXmessage SYSTEM "http://www.editeur.org/onix/2.1/short/onix-international.dtd">
<ONIXmessage>
  <header><m184>eng</m184><m185>02</m185><m186>EUR</m186></header>
  <product>
    <a001>example.1</a001><a002>03</a002>
    <productidentifier><b221>02</b221><b244>0141439580</b244></productidentifier>
    <b012>BB</b012>
    <series><title><b202>01</b202><b203>Harbour Classics</b203></title></series>
    <title><b202>01</b202><b203>Salt Road, The</b203><b030>The</b030><b031>Salt Road</b031><b029>Caf&eacute; &amp;amp; Sea</b029></title>
    <contributor><b035>A01</b035><b036>Kaya</b036><b037>Kaya, Ay&scedil;e</b037></contributor>
    <contributor><b035>A01</b035><b039>Jan</b039><b247>van</b247><b040>Dijk</b040></contributor>
    <contributor><b035>A01</b035><b047>Harbour Society</b047></contributor>
    <contributor><b035>B06</b035><b036>Ann Lee</b036></contributor>
    <b061>320</b061>
    <b064>FIC022000</b064>
    <othertext><d102>08</d102><d104>A review.</d104></othertext>
    <othertext><d102>01</d102><d103>02</d103><d104><![CDATA[<P>A <i>long</i> road.<p>1 &lt; 2<br>Fin]]></d104></othertext>
    <mediafile><f114>07</f114><f117>https://press.example/small.jpg</f117></mediafile>
    <mediafile><f114>04</f114><f115>03</f115><f117>https://press.example/cover.jpg</f117></mediafile>
    <publisher><b291>01</b291><b081>Harbour Press</b081></publisher>
    <b003>20190304</b003>
    <measure><c093>08</c093><c094>20</c094><c095>oz</c095></measure>
    <relatedproduct><productidentifier><b221>15</b221><b244>9780141439518</b244></productidentifier></relatedproduct>
    <supplydetail>
      <j141>IP</j141><j143>20190307</j143>
      <price><j151>11</j151><j162>20200101</j162></price>
      <price><j151>12.50</j151><j303>WORLD</j303><j161>20200102</j161></price>
    </supplydetail>
  </product>
</ONIXmessage>
